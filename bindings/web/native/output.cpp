#include "output.hpp"

namespace karst::web {

Output::Output(const Bytes& bytes) : Output(typed_array<std::uint8_t>(bytes)) {}

Output::Output(Vec3 vector) : value(val::array()) {
    value.call<void>("push", vector.x, vector.y, vector.z);
}

Output::Output(Rotation rotation) : Output(Vec3{rotation.x, rotation.y, rotation.z}) {
    push(rotation.w);
}

Output::Output(const Transform& transform)
    : Output(object_of({{"position", transform.position}, {"rotation", transform.rotation}})) {}

Output::Output(const Bounds& bounds)
    : Output(object_of({{"min", bounds.min}, {"max", bounds.max}})) {}

Output::Output(const Capsule& capsule)
    : Output(object_of({{"from", capsule.from}, {"to", capsule.to}, {"radius", capsule.radius}})) {}

Output::Output(const Amount& amount)
    : Output(object_of({{"volume", amount.volume},
                        {"material", amount.material},
                        {"name", amount.name},
                        {"voxels", amount.voxels},
                        {"cubicMetres", amount.cubic_metres}})) {}

Output::Output(const EditResult& result)
    : Output(object_of({{"changed", result.changed},
                        {"dug", result.dug},
                        {"built", result.built},
                        {"fell", result.fell},
                        {"carved", result.carved},
                        {"damage", result.damage}})) {}

Output::Output(const PlantId& plant) : value(val::null()) {
    if (!plant.type) return;
    const auto number = static_cast<std::int64_t>(plant.number);
    value = key_of({plant.volume.value, plant.type.value, plant.x, plant.y, plant.z, number}).value;
}

Output::Output(const Plant& plant)
    : Output(object_of({{"id", plant.id},
                        {"position", plant.position},
                        {"rotation", plant.rotation},
                        {"scale", plant.scale}})) {}

void Output::push(const Output& item) const { value.call<void>("push", item.value); }

Output object_of(std::initializer_list<Property> properties) {
    val object = val::object();
    for (const Property& property : properties) object.set(property.key, property.value.value);
    return object;
}

Output key_of(std::initializer_list<std::int64_t> parts) {
    std::string key;
    for (const std::int64_t part : parts)
        key.append(key.empty() ? "" : "/").append(std::to_string(part));
    return key;
}

Output hash_text(std::uint64_t hash) {
    std::string text;
    for (int shift = 60; shift >= 0; shift -= 4) text += "0123456789abcdef"[hash >> shift & 15];
    return text;
}

Output error_code(ErrorCode code) {
    static constexpr std::string_view words[] = {
        "invalid_argument", "not_found",  "too_large",     "corrupt_data",
        "incompatible",     "io",         "not_authority", "out_of_reach",
        "not_allowed",      "too_soon",   "blocked",       "no_supply",
        "in_use",           "lease_lost", "conflict",      "not_loaded"};
    return word_for(code, words);
}

Output success(const Output& object) {
    val marked = object.value;
    marked.set("ok", true);
    return marked;
}

Output failure(const Error& error) {
    return object_of({{"ok", false}, {"code", error_code(error.code)}, {"message", error.message}});
}

Output outcome_of(const Result<EditResult>& result) {
    return result ? success(*result) : failure(result.error());
}

}  // namespace karst::web
