#pragma once

#include "sandbox/edit/editor_context.hpp"

namespace karst::sandbox::edit {

/// The inspector's section for the sun and the fog. The picture follows a drag, and the scene gets
/// the value, as one step, when the widget is let go.
class SkySection {
public:
    void show(EditorContext& context);
    /// The scene's sky, with the value that is being dragged.
    const SkyDef& shown(const EditorContext& context) const {
        return dragged_ ? *dragged_ : context.text().scene().sky;
    }

private:
    std::optional<SkyDef> dragged_;
};

}  // namespace karst::sandbox::edit
