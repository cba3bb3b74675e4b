#pragma once

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// Selects in the picture, by a click or by a dragged rectangle. With Ctrl or Shift a click adds or
/// takes away, and a rectangle adds.
class Selector {
public:
    explicit Selector(EditorContext& context) : context_(context) {}

    void press(const Pointer& pointer) { from_ = to_ = pointer; }
    void drag(const Pointer& pointer);
    void release();
    void cancel() { from_.reset(); }
    void show() const;

private:
    bool is_rectangle() const;
    bool encloses(const SceneItem& thing) const;
    void click(const Pointer& pointer);

    EditorContext& context_;
    std::optional<Pointer> from_, to_;
};

/// Null if there is nothing under the pointer, or if that is locked.
const SceneItem* pick(EditorContext& context, const Pointer& pointer);
/// Marks the things that have no rock, and the selection if `outlines`.
void show_things(const EditorContext& context, const ViewportOverlay& lens, bool outlines);

}  // namespace karst::sandbox::edit
