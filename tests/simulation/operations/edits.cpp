// Edits, history, records and exported edits.

#include "simulation/operations/table.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"

namespace karst::simulation::op {
namespace {

Dig any_dig(Choices& choose) {
    Dig dig{choose.shapes(), 1 + choose.below(3)};
    if (choose.one_in(5)) dig.smoothing = {.radius = 2, .walls = 0.5};
    return dig;
}

Build any_build(Choices& choose) { return {choose.shapes(), choose.material()}; }

Paint any_paint(Choices& choose) {
    Paint paint{choose.shapes(), choose.one_in(3) ? "" : choose.material()};
    if (choose.one_in(3)) paint.weight = 1 + choose.below(254);
    paint.automatic = paint.material.empty() && choose.one_in(2);
    return paint;
}

Sculpt any_stroke(Choices& choose) {
    Sculpt stroke{.brush = static_cast<Brush>(choose.below(10)),
                  .centre = choose.place(),
                  .radius = choose.number(1, 3),
                  .strength = choose.number(0.2, 1.5)};
    if (choose.one_in(4)) stroke.held = choose.number(0.05, 0.3);
    if (stroke.brush == Brush::ramp) stroke.end = choose.near(stroke.centre + Vec3{.x = 4}, 2);
    if (stroke.brush == Brush::noise) stroke.wavelength = choose.number(2, 8);
    stroke.octaves = 1 + choose.below(3);
    stroke.angle = 10 + choose.below(40);
    stroke.step_height = choose.number(0.5, 3);
    if (stroke.brush != Brush::ramp && choose.one_in(4)) {
        // What read_brush_image makes of fade.r8.
        const float dim = float{'!'} / '~';
        stroke.image = std::make_shared<const Heightmap>(Heightmap{2, 2, {dim, 1, 1, dim}});
        stroke.image_turn = choose.below(360);
    }
    return stroke;
}

Explosion any_blast(Choices& choose) {
    Explosion blast{choose.place(), choose.number(1, 4), 1 + choose.below(3)};
    if (choose.one_in(2)) blast.targets = {choose.near(blast.centre + Vec3{.y = 3}, 2)};
    if (choose.one_in(2)) blast.rubble = 1 + choose.below(4);
    return blast;
}

Tool tool_for(const Edit& edit) {
    if (const auto* it = std::get_if<Paste>(&edit))
        return it->part == PastePart::air ? Tool::dig : Tool::build;
    if (std::holds_alternative<Build>(edit)) return Tool::build;
    if (std::holds_alternative<Paint>(edit)) return Tool::paint;
    return std::holds_alternative<Sculpt>(edit) ? Tool::sculpt : Tool::dig;
}

/// As the game's own, for one volume, or in a player's name.
void make(Game& game, Choices& choose, const Edit& edit) {
    game.outcome.is_dig = tool_for(edit) == Tool::dig;
    const int way = choose.below(8);
    if (way == 0) {
        const std::string volume = choose.volume_name();
        command(command_of(edit), " volume=", volume);
        game.did(game.world().edit(edit, {game.id_of(volume)}));
    } else if (way < 4) {
        const auto [name, digger] = choose.one_of(game.players());
        command(command_of(edit), " player=", digger->author().value);
        game.did(game.world().edit(edit, {.author = digger->author()}),
                 Act{name, digger->author(), digger->def(), {tool_for(edit)}});
    } else {
        command(command_of(edit));
        const Result<EditResult> result = game.world().edit(edit);
        game.did(std::holds_alternative<Paint>(edit) ? result : game.sound(result));
    }
}

void take_step(Game& game, Choices& choose, Direction direction) {
    std::optional<AuthorId> author;
    if (choose.one_in(3))
        author = choose.one_in(2) ? AuthorId{} : choose.one_of(game.players()).second->author();
    const bool is_undo = direction == Direction::backward;
    command(is_undo ? "undo" : "redo", author ? text(" player=", author->value) : "");
    const bool is_done = game.did(is_undo ? game.world().undo(author) : game.world().redo(author));
    if (is_done || !is_undo) game.program->steps_undone += is_undo ? 1 : -1;
}

}  // namespace

void dig(Game& game, Choices& choose) { make(game, choose, any_dig(choose)); }
void build(Game& game, Choices& choose) { make(game, choose, any_build(choose)); }
void paint(Game& game, Choices& choose) { make(game, choose, any_paint(choose)); }
void sculpt(Game& game, Choices& choose) { make(game, choose, any_stroke(choose)); }
void explode(Game& game, Choices& choose) { make(game, choose, any_blast(choose)); }

void copy_region(Game& game, Choices& choose) {
    const WorldPos centre = choose.place();
    const Vec3 half = choose.vector(0.5, 4);
    command("copy ", centre - half, ' ', centre + half);
    const Result<RegionCopy> copy =
        game.sound(game.world().copy_region({centre - half, centre + half}));
    if (!game.asked(copy,
                    [](const RegionCopy& it) { return text(it.to_stamp()->size(), " bytes"); }))
        return;
    game.copied = choose.one_in(2) ? *copy : test::must(RegionCopy::from_stamp(*copy->to_stamp()));
}

void paste(Game& game, Choices& choose) {
    if (game.copied.empty()) return copy_region(game, choose);
    make(
        game, choose,
        Paste{
            game.copied, choose.place(),
            choose.one_in(2) ? choose.rotation() : Rotation::about({0, 1, 0}, 90 * choose.below(4)),
            choose.one_in(3), choose.one_in(6), choose.one_in(3),
            static_cast<PastePart>(choose.one_in(2) ? 0 : 1 + choose.below(2)), choose.one_in(2)});
}

void build_pillars(Game& game, Choices& choose) {
    Build pillars{.material = choose.material()};
    for (const WorldPos site : pillar_sites) {
        const Cylinder pillar{site - Vec3{.y = 3}, site + Vec3{.y = 6.0 + choose.below(24)}, 1};
        if (pillars.shapes.empty() || choose.one_in(2)) pillars.shapes.emplace_back(pillar);
    }
    make(game, choose, pillars);
}

void cut_through(Game& game, Choices& choose) {
    WorldPos centre = choose.one_of(pillar_sites);
    if (choose.one_in(3))
        centre = volume_called(choose.one_of(std::array{"tower", "statue", "rock"})).position;
    centre.y = choose.number(2, 5);
    make(game, choose, Dig{{Box{centre, {6, 1, 6}}}, 3});
}

void preview(Game& game, Choices& choose) {
    const std::array<Edit, 5> edits{any_dig(choose), any_build(choose), any_paint(choose),
                                    any_stroke(choose), any_blast(choose)};
    const Edit edit = choose.one_of(edits);
    command(command_of(edit), " preview=true");
    game.asked(game.world().preview(edit),
               [](const EditResult& result) { return text(result.dug, result.built); });
}

void undo(Game& game, Choices& choose) { take_step(game, choose, Direction::backward); }
void redo(Game& game, Choices& choose) {
    const bool can_redo = game.program->steps_undone > 0;
    take_step(game, choose, can_redo ? Direction::forward : Direction::backward);
}

void forget(Game& game, Choices& /*choose*/) {
    command("forget");
    game.world().clear_history();
}

void reset(Game& game, Choices& choose) {
    const std::optional<Volume> volume = game.world().volume(choose.volume_name());
    command("reset ", volume ? volume->def().name : "");
    game.did(game.sound(game.world().reset(volume ? volume->id() : VolumeId{})));
}

void record(Game& game, Choices& /*choose*/) {
    if (game.world().begin_record()) return command("record begin");
    command("record end");
    const Result<EditRecord> ended = game.sound(game.world().end_record());
    if (game.asked(ended)) game.program->records.push_back(*ended);
}

void apply_record(Game& game, Choices& choose) {
    const std::vector<EditRecord>& records = game.program->records;
    if (records.empty()) return record(game, choose);
    const int index = choose.below(static_cast<int>(records.size()));
    const bool is_forward = choose.one_in(3);
    command("apply ", index + 1, is_forward ? " forward" : " backward");
    game.did(
        game.world().apply(records[index], is_forward ? Direction::forward : Direction::backward));
}

void export_edits(Game& game, Choices& choose) {
    const std::string name = choose.volume_name();
    command("export-edits ", name, ' ', name, ".edits");
    const Result<Bytes> edits = game.world().export_edits(game.id_of(name));
    if (game.asked(edits, [](const Bytes& bytes) { return text(bytes.size(), " bytes"); }))
        game.exported_edits[name] = join_edits({&*edits, 1});
}

void import_edits(Game& game, Choices& choose) {
    if (game.exported_edits.empty()) return export_edits(game, choose);
    const auto [name, edits] = choose.one_of(game.exported_edits);
    command("import-edits ", name, ' ', name, ".edits");
    game.did(game.world().import_edits(game.id_of(name), edits));
}

}  // namespace karst::simulation::op
