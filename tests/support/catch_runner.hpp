#pragma once

#include <string_view>

/// Runs the test cases that the arguments select. Returns 1 if any failed, and otherwise kSkippedStatus if
/// any called skipTest(), or else 0.
int runTests(int argc, char** argv);

/// CTest's SKIP_RETURN_CODE.
constexpr int kSkippedStatus = 77;

/// Reports that the current test case lacks its environment. The case must then return.
void skipTest(std::string_view reason);
