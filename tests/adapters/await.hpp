#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>

namespace karst::test {

/// Asks until the answer is yes, and throws if that takes minutes.
template <class Condition>
void await(const char* what, Condition is_met) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!is_met()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error(std::string("waited in vain for ") + what);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

}  // namespace karst::test
