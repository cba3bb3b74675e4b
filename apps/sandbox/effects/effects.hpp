#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include <karst/scene.hpp>
#include <karst/world.hpp>

#include "sandbox/render/camera.hpp"

namespace karst::sandbox {

struct Prop;

/// Turns a world's cues into chips and sounds, and swings the tool in the player's hand.
class Effects {
public:
    /// Sound files are looked for from `folder`.
    Effects(const EffectsDef& def, std::filesystem::path folder);
    Effects(Effects&& other) noexcept;
    Effects& operator=(Effects&& other) noexcept;
    ~Effects();

    /// Call it once after each of the world's updates. It adds what is to be drawn to `props`.
    void update(const World& world, const Camera& camera, double seconds, bool shows_tool,
                std::vector<Prop>& props);
    void swing();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace karst::sandbox
