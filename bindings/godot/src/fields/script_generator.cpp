#include "fields/script_generator.hpp"

namespace karst::godot {

Result<std::shared_ptr<const Generator>> script_generator(const gd::Resource& resource,
                                                          std::span<const MaterialDef> palette) {
    const auto script = resource.get_script().as<gd::Script>();
    if (!resource.has_method("_density"))
        return Error{ErrorCode::not_found, "its generator has no script with a _density function"};
    if (script && !script.can_instantiate())
        return Error{.message = "its generator's script needs @tool, to run in the editor"};

    std::function<MaterialId(Vec3)> material;
    if (resource.has_method("_material")) {
        std::map<std::string, MaterialId> ids;
        MaterialId id;
        for (const MaterialDef& it : palette) ids[it.name] = {++id.value};
        material = [resource, ids, name = gd::Variant(gd::StringName("_material"))](Vec3 point) {
            const auto found = ids.find(resource.call({name, point}).as<std::string>());
            return found != ids.end() ? found->second : MaterialId();
        };
    }
    const auto density = [resource, name = gd::Variant(gd::StringName("_density"))](Vec3 point) {
        return resource.call({name, point}).as<double>();
    };
    return make_generator(density, material, Instance::of(resource)->get<double>("steepness"));
}

void describe_generator(ClassList& classes) {
    ClassInfo& info = classes.add(
        "KarstGenerator", "Resource", "Ground from a script of your own.",
        "Extend it in a [code]@tool[/code] script, and give it to [member KarstTerrain.generator]. "
        "Several threads call it at once. It must give the same answer for a point every time, on "
        "every machine. Points are in metres from the terrain's centre.");
    info.property("steepness",
                  "The most that the density changes in a metre, by which empty space is skipped. "
                  "0 if that is not known.",
                  2.0, TypeInfo::number("0,100,0.01,or_greater"));
    ParameterInfo point("point");
    point.type = TypeInfo::of<Vec3>();
    info.virtuals = {{"_density",
                      "Negative in rock, and about the metres to the surface.",
                      {point},
                      TypeInfo::of<double>()},
                     {"_material",
                      "A name in the palette. Any other text asks for the terrain's layers.",
                      {point},
                      TypeInfo::of<std::string>()}};
}

}  // namespace karst::godot
