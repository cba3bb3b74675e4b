#pragma once

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// Lays and changes the roads, rivers and tunnels of terrains. While a point is dragged the bed is
/// shown as a ribbon, and the ground follows when it is let go.
class SplineTool final : public Tool {
public:
    explicit SplineTool(EditorContext& context) : context_(context) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer, double seconds) override;
    void release() override;
    bool remove() override;
    bool take_key(const SDL_Keysym& pressed) override;
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override;
    void options() override;
    std::string hint() const override;

private:
    /// One spline as it is drawn.
    struct Line {
        std::string volume, name;
        Transform frame;
        std::vector<SplineStation> stations;

        WorldPos at(std::size_t station) const {
            return frame.to_world(stations[station].position);
        }
        bool is_point(std::size_t station) const {
            return station == 0 || stations[station].point != stations[station - 1].point;
        }
    };
    /// What the pointer is over: a point, or else the line that follows a station.
    struct Target {
        std::size_t line = 0, station = 0;
        bool is_point = false;
    };
    struct Drag {
        std::string label;
        ImVec2 from;
        WorldPos start;          ///< Of the point.
        bool is_upward = false;  ///< It changes only the height.
        bool has_begun = false;  ///< A click that only selects moves nothing.
    };

    /// Catches up with the level, whatever has changed it.
    void follow_level();
    Line line_of(const std::string& volume, const Spline& spline);
    std::optional<Target> target_at(const Pointer& pointer) const;
    bool is_selected(const Line& line) const;
    void draw(const ViewportOverlay& lens, const Line& line, ImU32 colour) const;

    void grab(const Target& target, const Pointer& pointer);
    void add_point(const Pointer& pointer);
    void begin_drag(std::string label, const Pointer& pointer, bool is_upward);
    /// Where the dragged point is to go; none if the pointer is over nothing.
    std::optional<SplinePoint> dragged_point(const Pointer& pointer);
    /// Makes a step of what differs in the selected spline, if there is one.
    void commit(const std::string& label);
    void deselect();
    void set_kind(int kind);
    void set_material(const std::string& material);
    /// The first stands for none.
    std::vector<std::string> materials() const;
    void number(const char* label, double& value, double least, double most, const char* format);
    void point_options();

    EditorContext& context_;
    std::vector<Line> lines_;
    int revision_ = -1;
    /// The selected spline, as it is to be. With no name it has the settings of the next one.
    Spline spline_;
    std::string volume_;
    std::optional<std::size_t> point_;
    Line selected_;
    std::optional<Target> hovered_;
    std::optional<WorldPos> ground_;  ///< Under the pointer.
    std::optional<Drag> drag_;
};

}  // namespace karst::sandbox::edit
