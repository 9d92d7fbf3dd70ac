"""Exact inference beside aspmc, WhatIf, ProbLog, SWI-Prolog and pyAgrum."""
