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
            if (is_in_outage_) log_("saving works again");
            if (is_slow_ && !is_in_outage_)
                log_("that save was only slow, and has arrived; further slow ones are not logged");
            is_in_outage_ = is_slow_ = false;
            told_.clear();
            continue;
        }
        // A save that only takes long goes to the journal too, and on a busy server each does.
        if (event.kind == Kind::journaled && !is_in_outage_) {
            if (std::exchange(has_told_of_slow_, true)) continue;
            is_slow_ = true;
        }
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
