#include <karst/formula.hpp>

#include "fields/assets.hpp"
#include "fields/field_properties.hpp"
#include "nodes/volume_calls.hpp"

// The methods of a volume for erosion, splines and formulas.
namespace karst::godot {
namespace {

struct ErosionObject : Instance {
    static constexpr const char* class_name = "KarstErosion";

    /// One that a script has made with `new` has no work.
    Result<Erosion> begun() const {
        if (erosion) return *erosion;
        return Error{.message = "a KarstErosion must come from begin_erosion"};
    }

    std::optional<Erosion> erosion;
};

gd::Dictionary begin_erosion(VolumeNode& node, const gd::Dictionary& given) {
    ErosionOptions settings;
    Options options(given);
    options.read("depth", settings.depth).read("spacing", settings.spacing);
    options.read("sediment", settings.sediment).read("angle", settings.angle);
    options.read("material", settings.material).read("region", settings.region);
    options.read("seed", settings.seed);
    if (const Result<> read = options.finish(); !read) return reply_of(read);
    return change_volume(node, [&](World& world, const Volume& volume) {
        return reply_of(world.begin_erosion(volume.id(), settings), [](const Erosion& erosion) {
            const auto object = gd::make(ErosionObject::class_name).as<gd::RefCounted>();
            Instance::of<ErosionObject>(object)->erosion = erosion;
            return gd::dictionary_of({{"erosion", object}});
        });
    });
}

gd::Dictionary finish_erosion(VolumeNode& node, const ErosionObject* object) {
    const Result<Erosion> erosion =
        object != nullptr ? object->begun() : Error{.message = "the erosion is null"};
    if (!erosion) return reply_of(erosion.error());
    return change_volume(node, [&](World& world, const Volume& /*volume*/) {
        return reply_of(world.finish_erosion(*erosion));
    });
}

void describe_erosion(ClassList& classes, ClassInfo& volume) {
    ClassInfo& info = classes.add<ErosionObject>(
        ErosionObject::class_name, "RefCounted",
        "An erosion that is being worked out, from [method KarstVolume.begin_erosion].",
        "Any thread may call it while the world goes on.");
    info.method("step", {},
                "Does a few milliseconds of the work, and replies whether [code]more[/code] is "
                "left.",
                [](ErosionObject& object) {
                    const Result<Erosion> erosion = object.begun();
                    return reply_of(erosion ? erosion->step() : erosion.error(), [](bool has_more) {
                        return gd::dictionary_of({{"more", has_more}});
                    });
                });
    info.method("run", {}, "Does all the work that is left.", [](ErosionObject& object) {
        const Result<Erosion> erosion = object.begun();
        return erosion ? reply_of(erosion->run()) : reply_of(erosion.error());
    });
    info.method("get_progress", {}, "The share of the work that is done, from 0 to 1.",
                [](ErosionObject& it) { return it.erosion ? it.erosion->progress() : 0.0; });
    info.method("cancel", {}, "Ends [method run], and makes all later work fail.",
                [](ErosionObject& object) {
                    if (object.erosion) object.erosion->cancel();
                });
    volume.method(
        "begin_erosion", {{"options", gd::Dictionary()}},
        "Starts to work out the erosion of a terrain, and changes nothing. It replies with the "
        "[KarstErosion] as [code]erosion[/code]. The options are the [code]depth[/code] and the "
        "[code]spacing[/code] of gullies in metres, [code]sediment[/code] from 0 to 1, the "
        "[code]angle[/code] to which steeper slopes slump, the [code]material[/code] of heaps, a "
        "[code]region[/code] as an AABB, and a [code]seed[/code].",
        begin_erosion);
    volume.method("finish_erosion", {"erosion"},
                  "Does any work that is left, and makes the erosion as one edit. It fails if the "
                  "ground that it changes has been edited since it began.",
                  finish_erosion);
}

gd::Dictionary trace(VolumeNode& node, const gd::Resource& resource) {
    if (!resource || !resource.is_a("KarstSpline"))
        return reply_of(Error{.message = "the spline must be a KarstSpline"});
    VolumeDef def;
    const std::vector<Spline>& splines = std::get<Terrain>(def.base).splines;
    const Result<FieldRef> field = FieldRef(def).make("terrain.spline.0");
    const Result<> read = field ? read_fields(*Instance::of(resource), *field) : field.error();
    if (!read) return reply_of(read);
    return with_volume(node, [&](World& /*world*/, const Volume& volume) {
        const auto describe = [&](const std::vector<SplineStation>& stations) {
            std::vector<gd::Vector3> positions;
            std::vector<float> widths;
            std::vector<std::int32_t> points;
            for (const SplineStation& it : stations) {
                positions.push_back(gd::narrowed(volume.transform().to_world(it.position)));
                widths.push_back(static_cast<float>(it.width));
                points.push_back(static_cast<std::int32_t>(it.point));
            }
            return gd::dictionary_of({{"positions", gd::packed<gd::PackedVector3Array>(positions)},
                                      {"widths", gd::packed<gd::PackedFloat32Array>(widths)},
                                      {"points", gd::packed<gd::PackedInt32Array>(points)}});
        };
        return reply_of(volume.trace(splines.front()), describe);
    });
}

gd::Dictionary check_own_formulas(VolumeNode& node) {
    VolumeDef def;
    const Result<FieldRef> terrain = FieldRef(def).make("terrain");
    const Result<> read = terrain ? read_fields(node, *terrain) : terrain.error();
    Result<std::vector<MaterialDef>> palette = materials_of(node.get<Instance*>("palette"));
    if (palette && palette->empty() && node.world() != nullptr)
        palette = materials_of(node.world()->get<Instance*>("palette"));
    // The inspector asks after each key, so no failure is printed.
    if (!read || !palette) return quiet_reply_of(read ? palette.error() : read.error());
    if (palette->empty()) palette = default_materials();
    std::vector<std::string_view> names;
    for (const MaterialDef& material : *palette) names.emplace_back(material.name);
    const std::optional mistake = check_formulas(std::get<Terrain>(def.base), names);
    if (!mistake) return success();
    const std::vector<Instance*> biomes = instances_in(node.value("biomes"));
    gd::Dictionary reply = quiet_reply_of(mistake->error);
    reply.set("line", mistake->line);
    reply.set("column", mistake->column);
    reply.set("biome", mistake->biome ? biomes[*mistake->biome] : nullptr);
    return reply;
}

}  // namespace

void describe_ground_calls(ClassList& classes, ClassInfo& volume, ClassInfo& terrain) {
    describe_erosion(classes, volume);
    volume.method(
        "trace", {"spline"},
        "The line that a [KarstSpline] takes over a terrain, whether it is one of its own or not. "
        "For each corner it replies with one of the global [code]positions[/code], of the "
        "[code]widths[/code], and of [code]points[/code]: the index of the last point reached.",
        trace);
    terrain.method("check_formulas", {},
                   "Fails at the first mistake in [member formula] or in those of [member biomes], "
                   "with its [code]line[/code] and [code]column[/code], which count from 1, and "
                   "its [code]biome[/code] or null.",
                   check_own_formulas);
}

}  // namespace karst::godot
