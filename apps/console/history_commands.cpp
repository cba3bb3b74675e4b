#include "console/command.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

using Records = std::vector<EditRecord>;

template <auto Step>
Result<Fields> step(game::Session& session, Arguments& arguments) {
    const std::optional<AuthorId> player = read_player(arguments.settings());
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return edit_fields((session.world().*Step)(player));
}

Result<Fields> forget(game::Session& session, const Arguments& /*arguments*/) {
    session.world().clear_history();
    return Fields{};
}

Result<Fields> reset(game::Session& session, const Arguments& arguments) {
    if (!arguments.has(0)) return edit_fields(session.world().reset());
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    return edit_fields(session.world().reset(volume->id()));
}

Result<Fields> record(Records& records, World& world, const Arguments& arguments) {
    constexpr std::array<std::string_view, 2> marks = {"begin", "end"};
    const Result<std::size_t> mark = find_word("mark", arguments.text(0), marks);
    if (!mark) return mark.error();
    if (*mark == 0) return no_fields(world.begin_record());
    Result<EditRecord> ended = world.end_record();
    if (!ended) return ended.error();
    records.push_back(*std::move(ended));
    return Fields{{"record", std::int64_t{std::ssize(records)}}, {"empty", records.back().empty()}};
}

Result<Fields> replay(const Records& records, World& world, const Arguments& arguments) {
    constexpr std::array<std::string_view, 2> directions = {"forward", "backward"};
    const Result<std::size_t> way = find_word("direction", arguments.text(1), directions);
    if (!way) return way.error();
    if (records.empty()) {
        return Error{ErrorCode::not_found,
                     "there is no record yet; make one with record begin and record end"};
    }
    const Result<int> number = arguments.count(0, static_cast<int>(records.size()));
    if (!number) return number.error();
    return edit_fields(
        world.apply(records[*number - 1], *way == 0 ? Direction::forward : Direction::backward));
}

}  // namespace

std::vector<Command> history_commands() {
    const auto records = std::make_shared<Records>();
    return {
        {"undo", "Take back the latest step", Needs::authority, step<&World::undo>, "player"},
        {"redo", "Make it again", Needs::authority, step<&World::redo>, "player"},
        {"forget", "Clear the history", Needs::authority, forget},
        {"reset [VOLUME]", "Take out every edit", Needs::authority, reset},
        {"record MARK", "Begin or end a record of edits", Needs::authority,
         [records](game::Session& session, const Arguments& arguments) {
             return record(*records, session.world(), arguments);
         }},
        {"apply RECORD DIRECTION", "Apply a record, forward or backward", Needs::authority,
         [records](game::Session& session, const Arguments& arguments) {
             return replay(*records, session.world(), arguments);
         }},
    };
}

}  // namespace karst::console
