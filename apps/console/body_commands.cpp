#include "console/command.hpp"

namespace karst::console {
namespace {

template <Result<> (World::*Change)(VolumeId)>
Result<Fields> change(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    return no_fields((session.world().*Change)(volume->id()));
}

Result<Fields> push(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    const auto at = arguments.has(4) ? std::optional(arguments.position(4)) : std::nullopt;
    return no_fields(session.world().push(volume->id(), arguments.vector(1), at));
}

Result<Fields> list_contacts(game::Session& session, const Arguments& arguments) {
    const World& world = session.world();
    const Result<Volume> volume = find_volume(world, arguments.text(0));
    if (!volume) return volume.error();
    const Result<std::vector<Contact>> contacts = world.contacts(volume->id());
    if (!contacts) return contacts.error();
    Rows rows;
    for (const Contact& it : *contacts) {
        rows.push_back(
            with_material({{"point", it.place}, {"normal", it.normal}, {"force", it.force}}, world,
                          it.other, it.other_material));
    }
    return Fields{
        {"body", volume->is_body()}, {"held", volume->is_held()}, {"contacts", std::move(rows)}};
}

}  // namespace

std::vector<Command> body_commands() {
    return {
        {"release VOLUME", "Make an object a rigid body", Needs::authority,
         change<&World::release>},
        {"hold VOLUME", "Keep an object or a fragment where it is", Needs::authority,
         change<&World::hold>},
        {"push VOLUME DX DY DZ [X Y Z]", "Give a body an impulse, in newton seconds",
         Needs::authority, push},
        {"contacts VOLUME", "List where a volume touches others", Needs::authority, list_contacts},
    };
}

}  // namespace karst::console
