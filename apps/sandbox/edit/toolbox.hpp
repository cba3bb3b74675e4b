#pragma once

#include <array>
#include <memory>

#include "sandbox/edit/brush.hpp"

namespace karst::sandbox::edit {

/// The tools, of which the key in its name chooses one.
class Toolbox {
public:
    static constexpr std::array<const char*, 12> names = {
        "1 Move",   "2 Rotate", "3 Sculpt", "4 Dig",    "5 Build", "6 Paint",
        "7 Plants", "8 Tiles",  "9 Pour",   "0 Spline", "T Scale", "R Region"};
    enum Slot {
        move,
        rotate,
        sculpt,
        dig,
        build,
        paint,
        plants,
        tiles,
        pour,
        spline,
        scale,
        region
    };

    explicit Toolbox(EditorContext& context);

    Tool& tool() const { return *tools_[chosen]; }
    /// Whether it is one that selects.
    bool has_handles() const { return chosen == move || chosen == rotate || chosen == scale; }
    void next_brush();
    void next_material();
    void resize(double factor);
    /// Chooses the Region tool, with the stamp in that file to paste.
    bool paste_stamp(const std::filesystem::path& file);

    int chosen = move;
    BrushSettings brush;

private:
    EditorContext& context_;
    std::array<std::unique_ptr<Tool>, names.size()> tools_;
};

}  // namespace karst::sandbox::edit
