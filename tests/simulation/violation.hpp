#pragma once

#include <string>
#include <tuple>

namespace karst::simulation {

/// Thrown where a law is broken. Two with the same law and claim count as one fault.
struct Violation {
    std::string claim;        ///< What should have held, in words that are the same for every run.
    std::string detail;       ///< What was seen.
    std::string law = "any";  ///< That of the law whose check has thrown it.

    bool is_like(const Violation& other) const { return law == other.law && claim == other.claim; }
    static auto fields(auto& it) { return std::tie(it.claim, it.detail, it.law); }
};

inline void require(bool holds, const std::string& claim, const std::string& detail = {}) {
    if (!holds) throw Violation{claim, detail};
}

}  // namespace karst::simulation
