#pragma once

#include "sandbox/render/camera.hpp"

namespace karst::sandbox {

/// How the tool in a player's hand moves.
class ToolAnimation {
public:
    /// A swing that has not struck yet goes on.
    void begin();
    void update(double seconds) { age_ += seconds; }
    /// Of the grip: the handle runs up Y, and the point is towards -Z.
    Transform place(const Camera& camera) const;

private:
    static constexpr double strike_seconds = 0.08, return_seconds = 0.26;

    /// From 0 at rest to 1 at the blow.
    double depth() const;

    double age_ = strike_seconds + return_seconds;
    double start_depth_ = 0;
};

}  // namespace karst::sandbox
