#pragma once

#include <karst/digger.hpp>

#include "engine/class_info.hpp"
#include "net/placement.hpp"
#include "nodes/signals.hpp"

namespace karst::godot {

class WorldNode;

/// In the order of Brush.
inline constexpr std::array<std::string_view, 10> brush_names{
    "raise", "lower", "smooth", "flatten", "noise", "ramp", "amount", "erode", "slump", "terrace"};

/// A KarstDigger: the tool of the character that it is under.
class DiggerNode : public Instance {
public:
    static constexpr const char* class_name = "KarstDigger";
    static constexpr const char* group = "karst_diggers";

    /// Null if the scene has none.
    WorldNode* world() const;
    /// The nearest physics body above it, or else its parent or itself.
    gd::Node3D character() const;
    Placement placement() const;
    Result<DiggerDef> rules() const;
    /// Whether its authority is this machine.
    bool is_own() const;
    /// Its input actions, and whether it aims with a camera. Empty if no person seems to steer it.
    std::string controls() const;
    /// Zero until it has been served.
    AuthorId author() const;

    /// On the authority, gives the player's Digger the node's rules and place. Null elsewhere.
    Digger* serve();
    gd::Dictionary use(Tool tool, const std::string& interior = {}, const std::string& owner = {});
    gd::Dictionary target(Tool tool);
    double supply();
    void teleport(const Capsule& body) const;
    /// Adds the signals for what an edit of the player's has gained and cost them.
    void pay(const Amounts& dug, const Amounts& fell, const Amounts& built, Signals& signals) const;

    void changed(const std::string& property) override;
    void notify(std::int64_t what) override;
    std::vector<std::string> warnings() const override;

private:
    gd::Node3D eye() const;
    ToolRequest request_for(Tool tool) const;
    void follow_input(double seconds);

    std::optional<Digger> own_;
    int stage_number_ = -1;  ///< That `own_` is of.
    AuthorId author_;
    bool stale_rules_ = true, has_warned_ = false;
    double until_repeat_ = 0;
};

void describe_digger(ClassList& classes);

}  // namespace karst::godot
