#include "digger_calls.hpp"

#include "definitions.hpp"
#include "words.hpp"

namespace karst::web {
namespace {

std::shared_ptr<Digger> digger_of(const Input& in) {
    const std::shared_ptr handle = handled<DiggerHandle>(in["digger"]);
    if (Digger* digger = handle->find()) return {handle, digger};
    throw Refusal{{ErrorCode::not_found, "the digger's player has left"}};
}

Output add_digger(const Input& in) {
    DiggerDef def;
    std::string owner;
    read_fields(in["rules"], def);
    in["owner"].read(owner);
    const auto digger = std::make_shared<Digger>(granted(world_of(in)->add_digger(def, owner)));
    return add_handle(std::make_shared<DiggerHandle>([digger] { return digger.get(); }));
}

Output owner_of(const Input& in) { return world_of(in)->owner_of(in["author"].id<AuthorId>()); }

Output set_rules(const Input& in) {
    DiggerDef def = digger_of(in)->def();
    read_fields(in["rules"], def);
    return granted(digger_of(in)->set_def(def));
}

Output set_supply(const Input& in) {
    return granted(digger_of(in)->set_supply(in["supply"].number()));
}

Output place_digger(const Input& in) {
    return granted(digger_of(in)->place(in["body"].capsule(), in["eye"].point()));
}

Output use_digger(const Input& in) {
    return outcome_of(digger_of(in)->use(read_request(in["request"])));
}

Output find_target(const Input& in) {
    const Result<Target> it = digger_of(in)->target(read_request(in["request"]));
    if (!it) return failure(it.error());
    return success(object_of({{"volume", it->volume},
                              {"material", it->material},
                              {"point", it->point},
                              {"normal", it->normal},
                              {"outcome", outcome_of(it->outcome)}}));
}

}  // namespace

ToolRequest read_request(const Input& in) {
    ToolRequest request;
    if (const Input tool = in["tool"]) request.tool = tool.choice<Tool>(tool_words);
    if (const Input brush = in["brush"]) request.brush = brush.choice<Brush>(brush_words);
    in["aim"].read(request.aim);
    in["material"].read(request.material);
    in["interior"].read(request.interior);
    in["owner"].read(request.owner);
    in["point"].read(request.point);
    return request;
}

Calls digger_calls() {
    return {
        {"add_digger", add_digger},
        {"owner_of", owner_of},
        {"digger_author", [](const Input& in) -> Output { return digger_of(in)->author(); }},
        {"digger_rules", [](const Input& in) { return fields_of(digger_of(in)->def()); }},
        {"digger_set_rules", set_rules},
        {"digger_supply", [](const Input& in) -> Output { return digger_of(in)->supply(); }},
        {"digger_set_supply", set_supply},
        {"digger_body", [](const Input& in) -> Output { return digger_of(in)->body(); }},
        {"digger_place", place_digger},
        {"digger_use", use_digger},
        {"digger_target", find_target},
    };
}

}  // namespace karst::web
