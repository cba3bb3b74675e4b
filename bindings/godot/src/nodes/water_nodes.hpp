#pragma once

#include <karst/world.hpp>

#include "engine/class_info.hpp"

namespace karst::godot {

class WorldNode;

/// A KarstSea, a KarstLake, a KarstSpring or a KarstDrain.
class WaterNode : public Instance {
public:
    /// One that has a bad value is left out, and says why.
    void add_to(WaterDef& def);

    void changed(const std::string& property) override;
    void notify(std::int64_t what) override;
    std::vector<std::string> warnings() const override;

private:
    WorldNode* world() const;
    Result<> append_to(WaterDef& def) const;

    std::uint64_t world_ = 0;
    std::string problem_;
};

/// Keeps the water of a world of this machine's own as the nodes of a KarstWorld define it.
class WaterSync {
public:
    explicit WaterSync(const Instance& owner) : owner_(owner) {}

    // These three note a change, for the next `update`.
    void add(WaterNode& node);
    void remove(WaterNode& node);
    void redefine() { is_changed_ = true; }

    WaterDef define() const;
    void update(Water water);
    /// Fills the lakes of the nodes anew, and takes all other water away.
    Result<> reset(Water water) const;
    /// In the editor, resets the water once the ground has stopped changing.
    void follow_ground(const World& world, double seconds);

private:
    const Instance& owner_;
    std::vector<WaterNode*> nodes_;
    bool is_changed_ = false;
    std::optional<double> until_reset_;  ///< Seconds.
};

void describe_water_nodes(ClassList& classes);

}  // namespace karst::godot
