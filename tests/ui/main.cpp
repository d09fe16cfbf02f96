#include "support/catch_runner.hpp"

// Each Driver brings its own application, so that a case can also call runWindow().
int main(int argc, char** argv) { return runTests(argc, argv); }
