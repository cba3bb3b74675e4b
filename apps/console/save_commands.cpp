#include <future>

#include <karst/import.hpp>

#include "console/ask.hpp"
#include "console/command.hpp"
#include "console/serve_until.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

/// Makes a call to the storage on another thread, and serves the players meanwhile. The same call
/// on this thread is then quick: a database that has just been silent is not asked again at once.
Result<> try_storage(game::Session& session, const std::function<void(Storage&)>& call) {
    Storage* storage = session.authority()->storage();
    if (storage == nullptr || session.role() == game::Role::local) return {};
    const std::future<void> tried = std::async(std::launch::async, call, std::ref(*storage));
    return serve_until(session, [&] {
        return tried.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
    });
}

/// World::save, after a save in the background that leaves it little to wait for.
Result<> save_while_serving(game::Session& session) {
    World& world = session.world();
    if (session.role() == game::Role::local) return world.save();
    const Result<SaveId> begun = world.save_in_background();
    if (!begun) return begun.error();
    // The events of the last update are from before this command.
    session.authority()->update();
    bool has_failed = false, has_ended = false;
    Result<> conflict;
    Result<> served = serve_until(session, [&] {
        for (const SaveEvent& event : world.events().saves) {
            using Kind = SaveEvent::Kind;
            if (event.kind == Kind::conflict) conflict = Error{ErrorCode::conflict, event.message};
            has_failed = has_failed || (event.kind == Kind::write_failed && event.save >= *begun);
            has_ended = has_ended || (event.kind == Kind::saved && event.save >= *begun);
        }
        return has_failed || has_ended;
    });
    if (served && !has_failed) {
        served = try_storage(session,
                             [](Storage& storage) { static_cast<void>(storage.commit({}, {})); });
    }
    const Result<> saved = served ? world.save() : served;
    return saved ? conflict : saved;
}

Result<Fields> save(game::Session& session, Arguments& arguments) {
    bool wait = true;
    arguments.settings().read("wait", wait);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    if (!session.authority()->has_save()) {
        return Error{ErrorCode::not_found, "there is no save; start with --save FILE"};
    }
    if (wait) return no_fields(save_while_serving(session));
    const Result<SaveId> begun = session.world().save_in_background();
    return no_fields(begun ? Result<>() : begun.error());
}

Result<Fields> set_data(game::Session& session, const Arguments& arguments) {
    std::optional<Bytes> value;
    if (arguments.has(1)) {
        const ByteView bytes = std::as_bytes(std::span(arguments.text(1)));
        value.emplace(bytes.begin(), bytes.end());
    }
    return no_fields(session.world().set_data(arguments.text(0), std::move(value)));
}

Result<Fields> get_data(game::Session& session, const Arguments& arguments) {
    const Result<> tried =
        try_storage(session, [](Storage& storage) { static_cast<void>(storage.get({})); });
    if (!tried) return tried.error();
    const Result<std::optional<Bytes>> value = session.world().data(arguments.text(0));
    if (!value) return value.error();
    if (!*value) return Fields{{"found", false}};
    const Bytes& bytes = **value;
    return Fields{{"found", true},
                  {"text", std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size())}};
}

Result<Fields> write_edits(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    return no_fields(run(session, export_edits_task(session.world(), volume->id(),
                                                    portable_path(arguments.text(1)))));
}

Result<Fields> read_edits(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    return edit_fields(
        import_edits(session.world(), volume->id(), portable_path(arguments.text(1))));
}

}  // namespace

std::vector<Command> save_commands() {
    return {
        {"save", "Write all changes to the save", Needs::authority, save, "wait"},
        {"set KEY TEXT", "Keep the game's own data with the ground", Needs::authority, set_data},
        {"unset KEY", "Erase such data", Needs::authority, set_data},
        {"get KEY", "Show such data", Needs::authority, get_data},
        {"export-edits VOLUME FILE", "Write a volume's edits to a file", Needs::authority,
         write_edits},
        {"import-edits VOLUME FILE", "Put those in place of a volume's own", Needs::authority,
         read_edits},
    };
}

}  // namespace karst::console
