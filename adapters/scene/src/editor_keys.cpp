#include <algorithm>

#include "keys.hpp"

namespace karst::scene {
namespace {

void take_editor_table(TomlValue& thing, Document& document) {
    if (thing.type == TomlValue::Type::list) {
        for (TomlValue& item : thing.items) take_editor_table(item, document);
    }
    if (thing.type != TomlValue::Type::table) return;
    if (std::optional<Table> table = Table(thing, document).table("editor")) {
        std::string group;
        bool flag = false;
        table->read("group", group);
        table->read("hidden", flag);
        table->read("locked", flag);
        table->finish("editor");
    }
    std::erase_if(thing.items, [](const TomlValue& item) { return item.key == "editor"; });
}

}  // namespace

void take_editor_keys(TomlValue& top, Document& document) {
    constexpr std::array<std::string_view, 4> things = {"volume", "player", "creature", "cloud"};
    for (TomlValue& item : top.items) {
        if (std::ranges::count(things, item.key) != 0) take_editor_table(item, document);
        if (item.key != "water") continue;
        for (TomlValue& list : item.items) take_editor_table(list, document);
    }
}

}  // namespace karst::scene
