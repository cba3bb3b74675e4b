#pragma once

#include <set>

#include "sandbox/edit/editor_state.hpp"

namespace karst::sandbox::edit {

/// The list of things and groups, with a switch each to hide and to lock.
class Outline {
public:
    explicit Outline(EditorState& editor_state)
        : editor_state_(editor_state), context_(editor_state.context) {}

    void show();
    /// For the inspector: how many things are selected, and the name of their group.
    void show_selection();

private:
    struct Row {
        std::string name, type;
        std::string group;  ///< If it is one.
        int depth = 0;
        std::vector<SceneItem> things;
    };

    void list(const std::string& outer, int depth);
    void show_row(std::size_t index);
    void click(std::size_t index);

    EditorState& editor_state_;
    EditorContext& context_;
    std::vector<Row> rows_;
    int revision_ = -1;  ///< Of the context, when the rows were listed.
    std::set<std::string> closed_;
    std::size_t last_clicked_ = 0;
    std::string renamed_, typed_name_;  ///< The group whose field has the keyboard, and its text.
};

}  // namespace karst::sandbox::edit
