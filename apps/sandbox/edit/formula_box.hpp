#pragma once

#include <optional>

#include "sandbox/edit/editor_context.hpp"

namespace karst::sandbox::edit {

/// The inspector's boxes for formulas. What is typed goes into the scene whenever the typing pauses
/// on a text that is right, and all that is typed until the box is left is one step.
class FormulaBox {
public:
    explicit FormulaBox(EditorContext& context) : context_(context) {}

    /// For the key "formula" of a terrain, or of one of its biomes.
    void show(const Place& place, const std::vector<std::string>& materials);
    /// After all of a form is shown, since it moves the document's values.
    void finish_frame();

private:
    struct Draft {
        Place place;
        std::string text;
        std::string written;  ///< What the scene has. If that changes, as by undo, the draft goes.
        std::string complaint = {};
        std::optional<double> typed_at = {};  ///< While the text waits to be written.
        bool is_active = false;
    };

    void drop_stale_drafts();
    std::string mistake_in(const Draft& draft, const std::vector<std::string>& materials) const;
    void write(Draft& draft);

    EditorContext& context_;
    std::vector<Draft> drafts_;
    /// The box whose step is the level's last, for as long as the context has that revision.
    Place run_;
    int run_revision_ = 0;
};

}  // namespace karst::sandbox::edit
