#include "editor/level.hpp"

namespace karst::editor {

std::vector<std::string> Level::history() const {
    std::vector<std::string> labels;
    labels.reserve(done_.size() + undone_.size());
    for (const Step& step : done_) labels.push_back(step.label);
    for (std::size_t i = undone_.size(); i-- > 0;) labels.push_back(undone_[i].label);
    return labels;
}

Result<> Level::go_to_step(std::size_t count) {
    Result<> gone = end_stroke();
    while (gone && done_.size() > count) gone = undo();
    while (gone && done_.size() < count) gone = redo();
    return gone;
}

}  // namespace karst::editor
