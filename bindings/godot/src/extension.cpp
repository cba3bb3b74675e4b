#include <ranges>

#include "engine/class_db.hpp"
#include "fields/script_generator.hpp"
#include "nodes/digger_node.hpp"
#include "nodes/world_node.hpp"

namespace karst::godot {
namespace {

using Classes = std::optional<ClassList>;

void initialize(void* data, GDExtensionInitializationLevel level) {
    Classes& classes = *static_cast<Classes*>(data);
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        classes.emplace();
        describe_generator(*classes);
        describe_sculpting(*classes);
        describe_volumes(*classes);
        describe_water_nodes(*classes);
        describe_world(*classes);
        describe_digger(*classes);
        for (const ClassInfo& info : classes->all()) register_class(info);
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR &&
               gd::api.editor_help_load_xml_from_utf8_chars != nullptr) {
        for (const ClassInfo& info : classes->all()) add_help_page(info);
    }
}

void deinitialize(void* data, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    Classes& classes = *static_cast<Classes*>(data);
    for (const ClassInfo& info : std::views::reverse(classes->all())) unregister_class(info);
    classes.reset();
}

}  // namespace
}  // namespace karst::godot

#ifdef _WIN32
#define KARST_ENTRY __declspec(dllexport)
#else
#define KARST_ENTRY __attribute__((visibility("default")))
#endif

extern "C" KARST_ENTRY GDExtensionBool karst_godot_init(GDExtensionInterfaceGetProcAddress find,
                                                        GDExtensionClassLibraryPtr library,
                                                        GDExtensionInitialization* steps) {
    using namespace karst::godot;
    static Classes classes;
    gd::api.load(find);
    gd::api.library = library;
    *steps = {GDEXTENSION_INITIALIZATION_SCENE, &classes, initialize, deinitialize};
    return 1;
}
