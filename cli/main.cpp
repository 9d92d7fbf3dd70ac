#include "run.hpp"

int main(int argc, char** argv) { return propter::cli::run({argv + 1, argv + argc}); }
