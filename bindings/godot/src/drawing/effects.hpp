#pragma once

#include "nodes/volume_sync.hpp"

namespace karst::godot {

/// Throws chips and plays sounds, by the material that was hit.
class Effects {
public:
    Effects(const Instance& owner, const VolumeSync& nodes) : owner_(owner), nodes_(nodes) {}

    void play(const World& world);

private:
    /// Each kind of node is used in turn, so a new effect takes the place of the oldest.
    static constexpr std::size_t max_at_once = 12;

    void throw_chips(const Cue& cue, const MaterialDef& material);
    void play_sound(const Cue& cue, const Instance& look);

    const Instance& owner_;
    const VolumeSync& nodes_;
    std::vector<gd::OwnedNode<gd::CPUParticles3D>> chips_;
    std::vector<gd::OwnedNode<gd::AudioStreamPlayer3D>> players_;
    std::size_t thrown_ = 0, played_ = 0;
};

}  // namespace karst::godot
