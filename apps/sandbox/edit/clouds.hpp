#pragma once

#include "sandbox/edit/editor_context.hpp"

namespace karst::sandbox::edit {

/// Shows the scene's clouds at their fullest, and the selected one at a time of the user's choice.
class CloudPreview {
public:
    /// The world must be free.
    void follow(EditorContext& context, double seconds);
    /// The widgets for the selected cloud.
    void options(const SmokeDef& smoke);

private:
    int revision_ = -1, timed_ = -1;
    std::vector<CloudId> ids_;
    double age_ = 0;
    bool plays_ = false;
};

}  // namespace karst::sandbox::edit
