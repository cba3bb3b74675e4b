#include "engine/class_db.hpp"

// Godot finds the types and the defaults itself, and takes the words from these pages.
namespace karst::godot {
namespace {

std::string escaped(const std::string& text) {
    return gd::to_string(gd::String(text).xml_escape());
}

std::string name_of(const std::optional<TypeInfo>& type) {
    if (!type) return "void";
    if (type->variant == GDEXTENSION_VARIANT_TYPE_NIL) return "Variant";
    if (type->variant == GDEXTENSION_VARIANT_TYPE_OBJECT) return type->class_name;
    if (type->item != GDEXTENSION_VARIANT_TYPE_NIL) return type->class_name + "[]";
    const gd::String name(gd::Unset{});
    gd::api.variant_get_type_name(type->variant, name.pointer());
    return gd::to_string(name);
}

std::string entry_of(const std::string& tag, const MethodInfo& method, bool is_virtual = false) {
    if (method.help.empty()) return {};
    std::string xml = "<" + tag + " name=\"" + method.name + "\"" +
                      (is_virtual ? " qualifiers=\"virtual\">" : ">");
    if (tag == "method") xml += "<return type=\"" + name_of(method.result) + "\"/>";
    for (std::size_t i = 0; i < method.parameters.size(); ++i) {
        const ParameterInfo& parameter = method.parameters[i];
        xml += "<param index=\"" + std::to_string(i) + "\" name=\"" + parameter.name +
               "\" type=\"" + name_of(parameter.type) + "\"/>";
    }
    return xml + "<description>" + escaped(method.help) + "</description></" + tag + ">";
}

}  // namespace

void add_help_page(const ClassInfo& info) {
    std::string xml =
        "<class name=\"" + info.name + "\" inherits=\"" +
        (info.parent != nullptr ? info.parent->name : info.base) + "\"><brief_description>" +
        escaped(info.brief) + "</brief_description><description>" +
        escaped(info.help.empty() ? info.brief : info.help) + "</description><methods>";
    for (const MethodInfo& method : info.virtuals) xml += entry_of("method", method, true);
    for (const MethodInfo& method : info.methods) xml += entry_of("method", method);
    xml += "</methods><members>";
    for (const PropertyInfo& property : info.properties) {
        xml += "<member name=\"" + property.name + "\" type=\"" + name_of(property.type) + "\">" +
               escaped(property.help) + "</member>";
    }
    xml += "</members><signals>";
    for (const MethodInfo& signal : info.signals) xml += entry_of("signal", signal);
    xml += "</signals></class>";
    gd::api.editor_help_load_xml_from_utf8_chars(xml.c_str());
}

}  // namespace karst::godot
