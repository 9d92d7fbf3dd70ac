"""Model expansion, beside clingo and IDP-Z3."""
