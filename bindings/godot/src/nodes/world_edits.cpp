#include "fields/assets.hpp"
#include "nodes/digger_node.hpp"
#include "nodes/region_copies.hpp"
#include "nodes/saved_values.hpp"
#include "nodes/shapes.hpp"
#include "nodes/world_node.hpp"

// The methods of a KarstWorld that change it.
namespace karst::godot {
namespace {

struct RecordObject : Instance {
    static constexpr const char* class_name = "KarstRecord";
    EditRecord record;
};

ParameterInfo no_options() { return {"options", gd::Dictionary()}; }

/// Reads the options that every edit has, and makes or previews it.
gd::Dictionary make_edit(WorldNode& node, const Edit& edit, Options& options) {
    gd::Node volume;
    DiggerNode* digger = nullptr;
    bool is_preview = false;
    options.read("volume", volume).read("digger", digger).read("preview", is_preview);
    if (const Result<> read = options.finish(); !read) return reply_of(read);
    return node.with_authority([&](World& world) {
        const bool is_here = digger != nullptr && digger->world() == &node;
        if (is_here) digger->serve();
        const EditOptions where{node.id_of(volume), is_here ? digger->author() : AuthorId()};
        if ((volume && !where.volume) || (digger != nullptr && !where.author))
            return reply_of(Error{ErrorCode::not_found, "the world lacks that volume or digger"});
        return reply_of(is_preview ? world.preview(edit, where) : world.edit(edit, where));
    });
}

gd::Dictionary dig(WorldNode& node, const Result<Shape>& shape, const gd::Dictionary& given) {
    if (!shape) return reply_of(shape.error());
    Dig edit{{*shape}};
    Options options(given);
    options.read("power", edit.power).read("smoothing", edit.smoothing.radius);
    return make_edit(node, edit, options);
}

gd::Dictionary build(WorldNode& node, const Result<Shape>& shape, const std::string& material,
                     const gd::Dictionary& given) {
    Options options(given);
    return shape ? make_edit(node, Build{{*shape}, material}, options) : reply_of(shape.error());
}

gd::Dictionary paint(WorldNode& node, const Result<Shape>& shape, const std::string& material,
                     const gd::Dictionary& given) {
    if (!shape) return reply_of(shape.error());
    Paint edit{{*shape}, material};
    Options options(given);
    options.read("weight", edit.weight).read("automatic", edit.automatic);
    return make_edit(node, edit, options);
}

gd::Dictionary sculpt(WorldNode& node, WorldPos centre, double radius, std::size_t brush,
                      const gd::Dictionary& given) {
    Sculpt edit{static_cast<Brush>(brush % brush_names.size()), centre, radius};
    Options options(given);
    if (brush >= brush_names.size()) options.fail("the brush must be one of KarstWorld.Brush");
    options.read("strength", edit.strength).read("falloff", edit.falloff).read("held", edit.held);
    options.read("material", edit.material).read("normal", edit.normal).read("height", edit.height);
    options.read("to", edit.end).read("wavelength", edit.wavelength).read("seed", edit.seed);
    options.read("octaves", edit.octaves).read("angle", edit.angle);
    gd::Resource image;
    options.read("step_height", edit.step_height)
        .read("image", image)
        .read("turn", edit.image_turn);
    if (image) {
        const auto weights = brush_image_of(image);
        if (!weights) return reply_of(weights.error());
        edit.image = *weights;
    }
    return make_edit(node, edit, options);
}

constexpr std::array<std::string_view, 3> paste_parts{"all", "rock", "air"};

gd::Dictionary paste(WorldNode& node, const CopyObject* object, WorldPos centre,
                     const gd::Dictionary& given) {
    if (object == nullptr) return reply_of(Error{.message = "the copy is null"});
    Paste edit{object->copy, centre};
    double turn = 0;
    Vec3 axis{0, 1, 0};
    std::size_t part = 0;
    Options options(given);
    options.read("turn", turn).read("axis", axis).read("part", part).read("snaps", edit.snaps);
    options.read("mirror_x", edit.mirror_x).read("mirror_y", edit.mirror_y);
    options.read("mirror_z", edit.mirror_z);
    if (part >= paste_parts.size()) options.fail("the part must be one of KarstWorld.Paste");
    edit.part = static_cast<PastePart>(part % paste_parts.size());
    if (std::abs(turn) < 1e9 && length(axis) > 0) {
        edit.rotation = Rotation::about(axis, turn);
    } else {
        options.fail("the turn must be finite, and the axis must have a length");
    }
    return make_edit(node, edit, options);
}

gd::Dictionary explode(WorldNode& node, WorldPos centre, double radius,
                       const gd::Dictionary& given) {
    Explosion edit{centre, radius};
    Options options(given);
    options.read("power", edit.power).read("speed", edit.speed).read("damage", edit.damage);
    options.read("damage_radius", edit.damage_radius).read("targets", edit.targets);
    options.read("rubble", edit.rubble);
    return make_edit(node, edit, options);
}

void describe_shapes(ClassInfo& info) {
    using Given = const gd::Dictionary&;
    using Name = const std::string&;
    using Place = const gd::Transform3D&;
    info.method(
        "dig", {"centre", "radius", no_options()},
        "Hits the rock in a sphere. Every edit replies with [code]changed[/code], and with "
        "[code]dug[/code], [code]built[/code], [code]fell[/code] and [code]carved[/code], which "
        "have voxels by the name of their material. Every edit has the options "
        "[code]volume[/code] (a node, to edit it alone), [code]digger[/code] (to make it that "
        "player's, under their rules) and [code]preview[/code]. A dig also has "
        "[code]power[/code] in hits, and [code]smoothing[/code], a radius.",
        [](WorldNode& node, WorldPos centre, double radius, Given given) {
            return dig(node, Shape(Sphere{centre, radius}), given);
        });
    info.method("build", {"centre", "radius", "material", no_options()},
                "Fills the air in a sphere. See [method dig].",
                [](WorldNode& node, WorldPos centre, double radius, Name material, Given given) {
                    return build(node, Shape(Sphere{centre, radius}), material, given);
                });
    info.method("paint", {"centre", "radius", "material", no_options()},
                "Changes the material in a sphere; an empty name restores it. Its own options are "
                "[code]weight[/code] (below 255 it is soft) and "
                "[code]automatic[/code], which paints a terrain's cover by its present slope.",
                [](WorldNode& node, WorldPos centre, double radius, Name material, Given given) {
                    return paint(node, Shape(Sphere{centre, radius}), material, given);
                });
    info.method(
        "dig_shape", {"shape", "transform", no_options()},
        "As [method dig], in a Mesh or in the Shape3D of a sphere, a box, a cylinder or a capsule.",
        [](WorldNode& node, const gd::Resource& shape, Place place, Given given) {
            return dig(node, shape_of(shape, place), given);
        });
    info.method("build_shape", {"shape", "transform", "material", no_options()},
                "As [method build], in a shape as for [method dig_shape].",
                [](WorldNode& node, const gd::Resource& shape, Place place, Name material,
                   Given given) { return build(node, shape_of(shape, place), material, given); });
    info.method("paint_shape", {"shape", "transform", "material", no_options()},
                "As [method paint], in a shape as for [method dig_shape].",
                [](WorldNode& node, const gd::Resource& shape, Place place, Name material,
                   Given given) { return paint(node, shape_of(shape, place), material, given); });
    info.add_enum("brush", brush_names);
    info.method(
        "sculpt", {"centre", "radius", "brush", no_options()},
        "One stroke of an [enum Brush]. Its own options are [code]strength[/code] in metres, "
        "[code]falloff[/code], [code]material[/code] and [code]held[/code], the seconds since "
        "the last call. Flatten has [code]normal[/code] or [code]height[/code]; a ramp has "
        "[code]to[/code]; noise has [code]wavelength[/code], [code]octaves[/code] and "
        "[code]seed[/code]; erode has [code]seed[/code]; slump has [code]angle[/code]; terrace has "
        "[code]step_height[/code] and [code]height[/code]. An Image or a Texture2D as "
        "[code]image[/code] is the shape of any brush but a ramp, at a [code]turn[/code] in "
        "degrees.",
        sculpt);
    info.add_enum("paste", paste_parts);
    info.method(
        "paste", {"copy", "centre", no_options()},
        "Puts a [KarstRegionCopy] down with its centre at a point. Its own options are "
        "[code]mirror_x[/code], [code]mirror_y[/code] and [code]mirror_z[/code]; a "
        "[code]turn[/code] in degrees about an [code]axis[/code], which is up by default; "
        "[code]part[/code], an [enum Paste]; and [code]snaps[/code], which moves it onto the "
        "ground's voxels.",
        paste);
    info.method(
        "explode", {"centre", "radius", no_options()},
        "Digs a sphere and throws what comes loose. Its own options are [code]power[/code], "
        "[code]speed[/code], [code]damage[/code], [code]damage_radius[/code] and "
        "[code]targets[/code], an array of points. The reply's [code]damage[/code] has a number "
        "for each of those; rock shelters them. [code]rubble[/code] leaves up to that many lumps "
        "of the rock lying about.",
        explode);
}

void describe_history(ClassList& classes, ClassInfo& info) {
    classes.add<RecordObject>(RecordObject::class_name, "RefCounted",
                              "Some edits, from [method KarstWorld.end_record].");
    info.method("undo", {}, "Takes back the latest edit of anyone.", [](WorldNode& node) {
        return node.with_authority([](World& world) { return reply_of(world.undo()); });
    });
    info.method("redo", {}, "Makes the latest undone edit again.", [](WorldNode& node) {
        return node.with_authority([](World& world) { return reply_of(world.redo()); });
    });
    info.method(
        "reset", {}, "Takes out every edit that was made in the game.", [](WorldNode& node) {
            return node.with_authority([](World& world) { return reply_of(world.reset()); });
        });
    info.method("clear_history", {}, "Forgets all steps to undo.", [](WorldNode& node) {
        if (const Result<World*> world = node.world()) (*world)->clear_history();
    });
    info.method(
        "begin_record", {}, "Starts to record edits, for an undo stack of your own.",
        [](WorldNode& node) {
            return node.with_authority([](World& world) { return reply_of(world.begin_record()); });
        });
    info.method(
        "end_record", {}, "All that has changed since [method begin_record]; null if nothing has.",
        [](WorldNode& node) {
            const Result<World*> world = node.world();
            const Result<EditRecord> record = world ? (*world)->end_record() : world.error();
            if (!record || record->empty()) return gd::RefCounted();
            auto object = gd::make(RecordObject::class_name).as<gd::RefCounted>();
            Instance::of<RecordObject>(object)->record = *record;
            return object;
        });
    info.method("apply_record", {"record", "forward"},
                "Makes a [KarstRecord] again, or takes it back.",
                [](WorldNode& node, const RecordObject* object, bool is_forward) {
                    if (object == nullptr) return reply_of(Error{.message = "the record is null"});
                    return node.with_authority([&](World& world) {
                        const Result<EditResult> done = world.apply(
                            object->record, is_forward ? Direction::forward : Direction::backward);
                        if (!done && gd::is_editor())
                            gd::print_error("Karst: " + done.error().message);
                        for (const auto& [name, volume] : node.volumes().nodes())
                            volume->sculpting.keep_tiles(world);
                        return reply_of(done);
                    });
                });
}

void describe_saving(ClassInfo& info) {
    info.method("save", {}, "Saves now and waits. It also saves by itself, within three seconds.",
                [](WorldNode& node) {
                    return node.with_authority([](World& world) { return reply_of(world.save()); });
                });
    info.method("set_data", {"key", "value"},
                "Saves a value of the game's own, such as an inventory, together with the edits so "
                "far. Null erases it. It cannot hold objects.",
                [](WorldNode& node, const std::string& key, const gd::Variant& value) {
                    return node.with_authority(
                        [&](World& world) { return reply_of(write_value(world, key, value)); });
                });
    info.method("get_data", {"key"},
                "Replies with the [code]value[/code] of [method set_data], or null.",
                [](WorldNode& node, const std::string& key) {
                    return node.with_authority([&](World& world) {
                        return reply_of(read_value(world, key), [](const gd::Variant& value) {
                            return gd::dictionary_of({{"value", value}});
                        });
                    });
                });
}

void describe_others(ClassInfo& info) {
    info.method("protect", {"name", "box"},
                "Keeps players from changing the ground in a box. It is saved.",
                [](WorldNode& node, const std::string& name, const Bounds& box) {
                    const Vec3 size = box.max - box.min;
                    return node.with_authority([&](World& world) {
                        return reply_of(world.protect({name, {box.min + size / 2, size}}));
                    });
                });
    info.method("unprotect", {"name"}, "Ends [method protect].",
                [](WorldNode& node, const std::string& name) {
                    return node.with_authority(
                        [&](World& world) { return reply_of(world.unprotect(name)); });
                });
    info.method(
        "add_plant", {"type", "point", {"turn", 0.0}, {"scale", 1.0}},
        "Plants one of a [KarstFoliage] on the ground at a point, turned by some degrees.",
        [](WorldNode& node, const std::string& type, WorldPos point, double turn, double scale) {
            return node.with_authority([&](World& world) {
                return reply_of(world.add_plant({type, point, turn, scale}),
                                [](const Plant& plant) {
                                    return gd::dictionary_of({{"point", plant.position}});
                                });
            });
        });
    info.method(
        "remove_plants", {"box", {"type", ""}},
        "Removes the plants in a box, of one type or of all. Replies with how many were "
        "[code]removed[/code].",
        [](WorldNode& node, const Bounds& box, const std::string& type) {
            return node.with_authority([&](World& world) {
                return reply_of(world.plants(box, type), [&](const std::vector<Plant>& plants) {
                    const auto remove = [&](const Plant& it) {
                        return world.remove_plant(it.id).ok();
                    };
                    return gd::dictionary_of({{"removed", std::ranges::count_if(plants, remove)}});
                });
            });
        });
    info.method("push", {"body", "impulse"},
                "Gives an impulse to a [KarstObject], or to a fragment's RigidBody3D.",
                [](WorldNode& node, const gd::Node& body, Vec3 impulse) {
                    return node.with_authority([&](World& world) {
                        return reply_of(world.push(node.id_of(body), impulse));
                    });
                });
}

}  // namespace

void describe_edits(ClassList& classes, ClassInfo& world) {
    describe_region_copies(classes, world);
    describe_shapes(world);
    describe_history(classes, world);
    describe_saving(world);
    describe_others(world);
}

}  // namespace karst::godot
