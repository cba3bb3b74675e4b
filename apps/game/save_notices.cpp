#include "game/save_notices.hpp"

#include <utility>

#include <fmt/format.h>

namespace karst::game {
namespace {

/// Under which an event's message says that changes are kept.
std::string kept_number_in(std::string_view message) {
    constexpr std::string_view before = " as number ";
    const std::size_t at = message.rfind(before);
    if (at == std::string_view::npos) return "NUMBER";
    message.remove_prefix(at + before.size());
    return std::string(message.substr(0, message.find(' ')));
}

}  // namespace

void SaveNotices::add(std::string_view line) {
    const std::lock_guard lock(mutex_);
    lines_.emplace_back(line);
}

std::vector<std::string> SaveNotices::take(std::span<const SaveEvent> events) {
    for (const SaveEvent& event : events) {
        if (event.kind != SaveEvent::Kind::kept && event.kind != SaveEvent::Kind::conflict)
            continue;
        const std::string number = kept_number_in(event.message);
        if (!numbers_told_.insert(number).second) continue;
        add(fmt::format("to lay the kept changes over the save, run: karst save import {} {}",
                        save_, number));
    }
    const std::lock_guard lock(mutex_);
    return std::exchange(lines_, {});
}

}  // namespace karst::game
