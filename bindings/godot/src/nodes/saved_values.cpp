#include "nodes/saved_values.hpp"

namespace karst::godot {
namespace {

/// Far more than any inventory needs. It ends the search in an array that holds itself.
constexpr int max_nesting = 256;

Result<> check_storable(const gd::Variant& value, int depth) {
    if (depth > max_nesting)
        return Error{.message = "the value holds itself, or is nested over 256 levels deep"};
    const gd::VariantType type = value.type();
    if (value.is_object() || type == GDEXTENSION_VARIANT_TYPE_CALLABLE ||
        type == GDEXTENSION_VARIANT_TYPE_SIGNAL || type == GDEXTENSION_VARIANT_TYPE_RID)
        return Error{.message = "a saved value cannot hold an Object, Callable, Signal or RID"};
    gd::Array items;
    if (type == gd::Array::type) items = value.as<gd::Array>();
    if (type == gd::Dictionary::type) {
        items.append_array(value.as<gd::Dictionary>().keys());
        items.append_array(value.as<gd::Dictionary>().values());
    }
    for (const gd::Variant& item : gd::items_of<gd::Variant>(items)) {
        if (Result<> checked = check_storable(item, depth + 1); !checked) return checked;
    }
    return {};
}

}  // namespace

Result<> write_value(World& world, const std::string& key, const gd::Variant& value) {
    if (value.is_nil()) return world.set_data(key, std::nullopt);
    if (Result<> checked = check_storable(value, 0); !checked) return checked;
    const auto marshalls = gd::singleton<gd::Marshalls>();
    return world.set_data(
        key, gd::unpacked<std::byte>(marshalls.base64_to_raw(marshalls.variant_to_base64(value))));
}

Result<gd::Variant> read_value(const World& world, const std::string& key) {
    const Result<std::optional<Bytes>> bytes = world.data(key);
    if (!bytes) return bytes.error();
    return *bytes ? gd::packed<gd::PackedByteArray>(**bytes).decode_var(0) : gd::Variant();
}

}  // namespace karst::godot
