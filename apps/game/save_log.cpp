#include "game/save_log.hpp"

#include <utility>

namespace karst::game {

bool SaveLog::add(std::span<const SaveEvent> events) {
    using Kind = SaveEvent::Kind;
    constexpr std::size_t most_remembered = 1024;
    bool has_trouble = false;
    for (const SaveEvent& event : events) {
        if (event.kind == Kind::saved || event.kind == Kind::journaled) failures_ = 0;
        if (event.kind == Kind::saved) {
            if (std::exchange(is_in_outage_, false)) log_("saving works again");
            told_.clear();
            continue;
        }
        // A save that only takes long goes to the journal too, and on a busy server each does.
        if (event.kind == Kind::journaled && !is_in_outage_ &&
            std::exchange(has_told_of_slow_, true))
            continue;
        has_trouble = true;
        if (event.kind == Kind::write_failed) {
            is_in_outage_ = true;
            ++failures_;
            last_failure_ = event.message;
        }
        if (told_.size() == most_remembered) told_.clear();
        if (told_.insert(event.message).second) log_(event.message);
    }
    return has_trouble;
}

}  // namespace karst::game
