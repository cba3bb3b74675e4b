#include <karst/parse_number.hpp>

#include "calls.hpp"
#include "copy_calls.hpp"
#include "definitions.hpp"
#include "words.hpp"

namespace karst::web {
namespace {

template <class Solid>
Solid read_turned(const Input& in, const char* size) {
    Solid solid{in["centre"].point(), in[size].vector()};
    in["rotation"].read(solid.rotation);
    return solid;
}

Shape read_shape(const Input& in) {
    enum class Kind { sphere, ellipsoid, box, cylinder, capsule, stamp };
    static constexpr std::string_view words[] = {"sphere",   "ellipsoid", "box",
                                                 "cylinder", "capsule",   "stamp"};
    switch (in["shape"].choice<Kind>(words)) {
        case Kind::sphere: return in.sphere();
        case Kind::ellipsoid: return read_turned<Ellipsoid>(in, "radii");
        case Kind::box: return read_turned<Box>(in, "size");
        case Kind::cylinder:
            return Cylinder{in["from"].point(), in["to"].point(), in["radius"].number()};
        case Kind::capsule: return in.capsule();
        case Kind::stamp: break;
    }
    Stamp stamp{read_mesh(in["mesh"]), in["position"].point()};
    in["x"].read(stamp.x);
    in["y"].read(stamp.y);
    in["z"].read(stamp.z);
    return stamp;
}

std::vector<Shape> read_shapes(const Input& in) {
    std::vector<Shape> shapes;
    for (const Input& item : in["shapes"].items()) shapes.push_back(read_shape(item));
    return shapes;
}

Dig read_dig(const Input& in) {
    Dig dig{read_shapes(in)};
    in["power"].read(dig.power);
    read_fields(in["smoothing"], dig.smoothing);
    return dig;
}

Paint read_paint(const Input& in) {
    Paint paint{read_shapes(in)};
    in["material"].read(paint.material);
    in["weight"].read(paint.weight);
    in["automatic"].read(paint.automatic);
    return paint;
}

Sculpt read_sculpt(const Input& in) {
    Sculpt sculpt{in["brush"].choice<Brush>(brush_words), in["centre"].point()};
    in["radius"].read(sculpt.radius);
    in["strength"].read(sculpt.strength);
    in["falloff"].read(sculpt.falloff);
    in["held"].read(sculpt.held);
    in["material"].read(sculpt.material);
    in["normal"].read(sculpt.normal);
    in["height"].read(sculpt.height);
    in["end"].read(sculpt.end);
    in["wavelength"].read(sculpt.wavelength);
    in["seed"].read(sculpt.seed);
    in["octaves"].read(sculpt.octaves);
    in["angle"].read(sculpt.angle);
    in["stepHeight"].read(sculpt.step_height);
    sculpt.image = read_heightmap(in["image"]);
    in["imageTurn"].read(sculpt.image_turn);
    return sculpt;
}

Paste read_paste(const Input& in) {
    static constexpr std::string_view parts[] = {"all", "rock", "air"};
    Paste paste{region_copy_of(in["copy"]["handle"]), in["centre"].point()};
    in["rotation"].read(paste.rotation);
    in["mirrorX"].read(paste.mirror_x);
    in["mirrorY"].read(paste.mirror_y);
    in["mirrorZ"].read(paste.mirror_z);
    if (in["part"]) paste.part = in["part"].choice<PastePart>(parts);
    in["snaps"].read(paste.snaps);
    return paste;
}

Explosion read_blast(const Input& in) {
    Explosion blast{in["centre"].point(), in["radius"].number()};
    in["power"].read(blast.power);
    in["speed"].read(blast.speed);
    in["damage"].read(blast.damage);
    in["damageRadius"].read(blast.damage_radius);
    in["targets"].read(blast.targets);
    in["rubble"].read(blast.rubble);
    return blast;
}

Edit read_edit(const Input& in) {
    enum class Kind { dig, build, paint, sculpt, paste, blast };
    static constexpr std::string_view words[] = {"dig",    "build", "paint",
                                                 "sculpt", "paste", "blast"};
    switch (in["kind"].choice<Kind>(words)) {
        case Kind::dig: return read_dig(in);
        case Kind::build: return Build{read_shapes(in), in["material"].text()};
        case Kind::paint: return read_paint(in);
        case Kind::sculpt: return read_sculpt(in);
        case Kind::paste: return read_paste(in);
        case Kind::blast: break;
    }
    return read_blast(in);
}

EditOptions read_edit_options(const Input& in) {
    EditOptions options;
    in["volume"].read(options.volume);
    in["author"].read(options.author);
    return options;
}

std::optional<AuthorId> author_of(const Input& in) {
    return in["author"] ? std::optional(in["author"].id<AuthorId>()) : std::nullopt;
}

Output edit(const Input& in) {
    return granted(world_of(in)->edit(read_edit(in["edit"]), read_edit_options(in["options"])));
}

Output preview(const Input& in) {
    return granted(world_of(in)->preview(read_edit(in["edit"]), read_edit_options(in["options"])));
}

Output reset(const Input& in) { return granted(world_of(in)->reset(read_edit_options(in).volume)); }

Output protect(const Input& in) {
    return granted(world_of(in)->protect({in["name"].text(), read_turned<Box>(in["box"], "size")}));
}

Output unprotect(const Input& in) { return granted(world_of(in)->unprotect(in["name"].text())); }

Output add_plant(const Input& in) {
    PlantDef def{in["type"].text(), in["position"].point()};
    in["turn"].read(def.turn);
    in["scale"].read(def.scale);
    return granted(world_of(in)->add_plant(def));
}

Output remove_plant(const Input& in) {
    const std::string text = in["plant"].text();
    std::string_view rest = text;
    const auto take = [&]<class Whole>(Whole& part) {
        const std::string_view digits = rest.substr(0, rest.find('/'));
        rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
        const std::optional number = detail::parse_number<Whole>(digits);
        if (!number) in["plant"].refuse("the id of a plant");
        part = *number;
    };
    PlantId id;
    std::int64_t number = 0;
    take(id.volume.value);
    take(id.type.value);
    for (std::int32_t* part : {&id.x, &id.y, &id.z}) take(*part);
    take(number);
    id.number = static_cast<std::uint64_t>(number);
    return granted(world_of(in)->remove_plant(id));
}

}  // namespace

Calls edit_calls() {
    return {
        {"edit", edit},
        {"preview", preview},
        {"undo",
         [](const Input& in) -> Output { return granted(world_of(in)->undo(author_of(in))); }},
        {"redo",
         [](const Input& in) -> Output { return granted(world_of(in)->redo(author_of(in))); }},
        {"reset", reset},
        {"protect", protect},
        {"unprotect", unprotect},
        {"add_plant", add_plant},
        {"remove_plant", remove_plant},
    };
}

}  // namespace karst::web
