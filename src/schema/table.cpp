#include <karst/digger.hpp>
#include <karst/smoke.hpp>

#include "schema/make_row.hpp"

// The field table. docs/fields.md says how to add a row.
//
// Saves hold these names, so they never change. `always`, `with_previous` and `saved_as` describe
// what released saves hold: a new row takes none of them.
namespace karst::detail {
namespace {

constexpr FieldRange lengths{0, max_coordinate, "m", true};
constexpr FieldRange depths{0, max_coordinate, "m"};
constexpr FieldRange features{0.001, max_coordinate, "m"};
constexpr FieldRange coordinates{-max_coordinate, max_coordinate, "m"};
constexpr FieldRange fractions{0, 1};
constexpr FieldRange slopes{0, 180, "degrees"};
constexpr FieldRange repeats{1e-6, 1e6, "per m"};
constexpr FieldRange scales{0.001, 1000};
constexpr FieldRange squares{-(1 << 21), 1 << 21, "tiles"};
constexpr FieldRange falling{0, 1 << 26, "voxels"};
constexpr FieldRange strengths{0, 1e9, "MPa", true};
constexpr FieldRange supplies{0, 1e12};
constexpr FieldRange phases{0, 86'400, "s"};

constexpr auto least = &FieldRange::least, most = &FieldRange::most;

// Each is in the order of its enum.
constexpr std::string_view curves[] = {"linear", "ease_in", "ease_out"};
constexpr std::string_view faces[] = {"min_x", "max_x", "bottom", "top", "min_z", "max_z"};
constexpr std::string_view forms[] = {"sphere", "ellipsoid", "box", "cylinder", "capsule"};
constexpr std::string_view presets[] = {"flat", "hills", "mountains", "canyon", "island"};
constexpr std::string_view shadings[] = {"smooth", "flat"};
constexpr std::string_view shapes[] = {"box", "ellipsoid", "cylinder"};
constexpr std::string_view spline_kinds[] = {"road", "river", "tunnel"};
constexpr std::string_view stances[] = {"upright", "along_normal"};
constexpr std::string_view styles[] = {"contoured", "smooth", "blocky"};
constexpr std::string_view targetings[] = {"aim", "body"};

constexpr FieldRow look_rows[] = {
    row<&Look::colour>("colour", "For the renderer.", always, saved_as("")),
    row<&Look::texture>("texture", "A name that the renderer knows, or an image's file.", always),
    row<&Look::normal_texture>("normal_texture", "The same, for the relief.", saved_as("normals")),
    row<&Look::tiling>("tiling", "How often the textures repeat.", repeats),
    row<&Look::roughness>("roughness", "0 is polished, and 1 is matt.", fractions),
    row<&Look::metal>("metal", "How metallic it looks.", fractions)};

constexpr FieldRow sound_rows[] = {
    row<&Sounds::dig>("dig", "One is picked for each dig.", always, saved_as("dig_sounds")),
    row<&Sounds::build>("build", "The same, for each build.", always, saved_as("build_sounds"))};

constexpr FieldRow strength_rows[] = {
    row<&Strength::tension>("tension", "The pull or bending that breaks it.", strengths),
    row<&Strength::compression>("compression", "The pressure that crushes it.", strengths)};

constexpr FieldRow material_rows[] = {
    row<&MaterialDef::name>("name", "Unique in its palette. Saves hold it.", required, always),
    row<&MaterialDef::look>("", "", look_rows),
    row<&MaterialDef::hardness>("hardness", "Hits to open. 0 is bedrock, which no edit changes.",
                                FieldRange{0, 255}, always),
    row<&MaterialDef::density>("density", "It gives fragments their mass.",
                               FieldRange{0.001, 1e6, "kg/m³"}, always),
    row<&MaterialDef::friction>("friction", "For the game's physics.", FieldRange{0, 100}, always),
    row<&MaterialDef::strength>("strength", "Without it, it bears any load.", strength_rows),
    row<&MaterialDef::repose>("repose", "Makes it loose: it slides until no slope is steeper.",
                              FieldRange{10, 80, "degrees"}),
    row<&MaterialDef::sounds>("sounds", "Names that the game knows.", sound_rows, saved_as("")),
    row<&MaterialDef::tag>("tag", "Text for the game's own use.", always)};

constexpr FieldRow foliage_rows[] = {
    row<&FoliageDef::name>("name", "Unique in its volume. Saves hold it.", required, always),
    row<&FoliageDef::model>("model", "A name that the renderer knows.", always),
    row<&FoliageDef::colour>("colour", "For the renderer.", always, saved_as("")),
    row<&FoliageDef::materials>("materials", "What it grows on. Empty: any.", material, always),
    row<&FoliageDef::max_slope>(
        "max_slope", "From level, by the world's Y. 90 takes in walls, and 180 ceilings.", slopes,
        always),
    row<&FoliageDef::density>("density", "Up to 16 on a voxel's face. At 0 it is only planted.",
                              FieldRange{0, 16e6, "per m²"}, always),
    row<&FoliageDef::seed>("seed", "With its name and its volume's, it decides places.", always),
    row<&FoliageDef::stance>("stance", "Where a plant's own Y axis points.", stances, always),
    row<&FoliageDef::depth>("depth", "How far a plant is sunk along that axis, times its scale.",
                            FieldRange{-1000, 1000, "m"}, always),
    row<&FoliageDef::min_scale>("min_scale", "That of the smallest plants.", scales, always),
    row<&FoliageDef::max_scale>("max_scale", "That of the largest; at least min_scale.", scales,
                                limited_by<&FoliageDef::min_scale, least>, always),
    row<&FoliageDef::distance>("distance", "How far it is seen.", lengths, always),
    row<&FoliageDef::coarsest_level>("coarsest_level",
                                     "It is seen no further than ground of this level of detail.",
                                     FieldRange{0, 8}, always),
    row<&FoliageDef::collides>("collides", "Whether it stops movers, sweeps and paths.", always),
    row<&FoliageDef::collider_radius>("collider_radius",
                                      "Of the capsule that collides, times the plant's scale.",
                                      FieldRange{0, 8, "m", true}),
    row<&FoliageDef::collider_height>("collider_height",
                                      "From the plant's origin to that capsule's top, likewise.",
                                      FieldRange{0, 32, "m", true})};

constexpr FieldRow layer_rows[] = {
    row<&Layer::material>("material", "What it is made of.", material, required, always),
    row<&Layer::thickness>("thickness", "Measured straight down.", lengths, always)};

constexpr FieldRow cover_rows[] = {
    row<&Cover::material>("material", "What it is made of.", material, required, always),
    row<&Cover::min_slope>("min_slope", "It lies on ground at least this steep.", slopes, always),
    row<&Cover::max_slope>("max_slope", "And at most this steep; at least min_slope.", slopes,
                           limited_by<&Cover::min_slope, least>, always),
    row<&Cover::min_height>("min_height", "Above the volume's centre. None: any.", coordinates),
    row<&Cover::max_height>("max_height", "At least min_height. None: any.", coordinates,
                            limited_by<&Cover::min_height, least>),
    row<&Cover::thickness>("thickness", "At least 1.5 voxels count.", lengths, always)};

constexpr FieldRow weight_map_rows[] = {
    row<&WeightMap::material>("material", "What it weighs.", material, required, always),
    row<&WeightMap::blend>("blend", "Whether it fades. If not, it has a hard edge.", if_true)};

constexpr FieldRow formula_map_rows[] = {
    row<&FormulaMap::name>("name", "By which the function map reads it.", required)};

constexpr FieldRow biome_rows[] = {
    row<&Biome::name>("name", "Unique in its terrain.", required),
    row<&Biome::formula>("formula", "Sets its weight, and may set height, density and material.",
                         multiline),
    row<&Biome::layers>("layers", "From the top down. Empty: the terrain's.", layer_rows,
                        noun("a layer"), up_to(16)),
    row<&Biome::cover>("cover", "It wins over the terrain's.", cover_rows, noun("a cover"),
                       up_to(16)),
    row<&Biome::plants>("plants", "Types of foliage that grow only in the biomes that list them.",
                        up_to(255), in_rules)};

constexpr FieldRow detail_rows[] = {
    row<&Detail::height>("height", "Up and down, at most.", depths),
    row<&Detail::size>("size", "Across the largest.", features, with_previous)};

constexpr FieldRow cave_rows[] = {
    row<&Caves::scale>("scale", "About the way from one bend to the next.", features, always),
    row<&Caves::radius>("radius", "On average; a quarter of the scale at most.", lengths,
                        limited_by<&Caves::scale, most, 4>, always),
    row<&Caves::min_depth>("min_depth", "Of rock over them. At 0 they open up.", depths, always)};

constexpr FieldRange spline_sizes{0.01, 1000, "m"};

constexpr FieldRow spline_point_rows[] = {
    row<&SplinePoint::x>("x", "From the volume's centre.", coordinates),
    row<&SplinePoint::z>("z", "The same along Z.", coordinates),
    row<&SplinePoint::y>("y", "Its own height. None: it follows the ground.", coordinates),
    row<&SplinePoint::offset>("offset", "Above the ground that it follows.", coordinates),
    row<&SplinePoint::width>("width", "Of the bed there. None: the spline's.", spline_sizes)};

constexpr FieldRow spline_rows[] = {
    row<&Spline::name>("name", "Unique in its terrain.", required, in_rules),
    row<&Spline::kind>("kind", "A road of two points is a ramp.", spline_kinds),
    row<&Spline::width>("width", "Across its bed.", spline_sizes),
    row<&Spline::material>("material", "Of its bed. Empty: the terrain's own.", material),
    row<&Spline::bank_slope>("bank_slope", "Beside the bed. A bank gets steeper further out.",
                             FieldRange{5, 75, "degrees"}),
    row<&Spline::bank_width>("bank_width", "A bank that has not met the ground by then is a wall.",
                             FieldRange{0, 1000, "m"}),
    row<&Spline::depth>("depth", "Of a river, from its rims.", spline_sizes),
    row<&Spline::flow>("flow", "Of a river's water. At 0 it is dry.", FieldRange{0, 1000, "m³/s"},
                       in_rules),
    row<&Spline::height>("height", "Of a tunnel, from its floor.", spline_sizes),
    row<&Spline::points>("points", "What it passes through. It needs two to show.",
                         spline_point_rows, noun("a point"), up_to(Spline::max_points))};

constexpr FieldRow tile_rows[] = {
    row<&Tile::x>("x", "From the volume's centre to its middle.", squares, always),
    row<&Tile::z>("z", "The same along Z.", squares, always),
    row<&Tile::id, &TileId::value>("id", "0: the next that is free.", in_rules, always)};

constexpr FieldRow tiling_rows[] = {
    row<&Tiling::size>("size", "Rounded to an even 8 to 2,048 voxels.", lengths, always),
    row<&Tiling::bottom>("bottom", "Above the volume's centre.", coordinates, always),
    row<&Tiling::top>("top", "2 to 4,096 voxels above the bottom.",
                      FieldRange{-max_coordinate, max_coordinate, "m", true},
                      limited_by<&Tiling::bottom, least>, always),
    row<&Tiling::tiles>("tiles", "The squares that have ground.", tile_rows, noun("a tile"),
                        up_to(Tiling::max_tiles), in_ground, always, saved_as("/tiles")),
    row<&Tiling::trimmed>("trimmed", "Whether the ground ends at the volume's size.")};

constexpr FieldRow patch_rows[] = {row<&Patch::margin>(
    "margin", "No edit changes so much of its sides and bottom.", depths, always)};

constexpr FieldRow terrain_rows[] = {
    row<&Terrain::preset>("preset", "Its shape, with no heightmap or generator.", presets, always),
    row<&Terrain::seed>("seed", "Equal seeds give equal ground.", always),
    row<&Terrain::relief>(
        "relief", "Of a preset: about the height from low ground to high. None: to suit the size.",
        features),
    row<&Terrain::feature_size>(
        "feature_size",
        "Of a preset: about the way from one hill to the next. None: to suit the size.", features),
    row<&Terrain::height_scale>("height_scale", "Metres for each unit of a heightmap's samples."),
    row<&Terrain::height_offset>("height_offset", "Metres from the centre up to a sample of 0."),
    row<&Terrain::generator>("generator", "The name of a game's own, in place of the preset."),
    row<&Terrain::generator_settings>("generator_settings", "Text for that.", with_previous),
    row<&Terrain::formula>("formula", "Sets height or density, and material, from x, y and z.",
                           multiline),
    row<&Terrain::endless>(
        "endless",
        "Whether it reaches 16 million voxels or 5,000 km along X and Z, whatever its size."),
    row<&Terrain::base_level>("base_level", "Raises all of the ground.", coordinates),
    row<&Terrain::detail>("detail", "Small bumps.", detail_rows),
    row<&Terrain::bottom>("bottom", "Of its two lowest voxels, which no cave opens.", material),
    row<&Terrain::layers>("layers",
                          "From the top down. With none and no fill, grass lies over dirt.",
                          layer_rows, noun("a layer"), up_to(16), always),
    row<&Terrain::cover>("cover",
                         "What lies on ground of some slope and height. The later of two wins.",
                         cover_rows, noun("a cover"), up_to(16)),
    row<&Terrain::weight_maps>("weight_maps", "They mix the top layer, and lie over the cover.",
                               weight_map_rows, noun("a weight map"), up_to(16)),
    row<&Terrain::formula_maps>("formula_maps", "Heightmaps that its formulas read.",
                                formula_map_rows, noun("a formula's map"), up_to(16)),
    row<&Terrain::biomes>("biomes", "Regions that blend. The later of two lies on top.", biome_rows,
                          noun("a biome"), up_to(16)),
    row<&Terrain::caves>("caves", "Winding tunnels.", cave_rows),
    row<&Terrain::splines>("spline", "Roads, rivers and tunnels. The later of two wins.",
                           spline_rows, noun("a spline"), up_to(Spline::max_splines)),
    row<&Terrain::tiling>("tiling", "Cuts it into squares that can come and go.", tiling_rows),
    row<&Terrain::patch>("patch", "Makes it stand in for a part of the game's own ground.",
                         patch_rows, in_rules)};

constexpr FieldRow block_rows[] = {
    row<&Block::shape>("shape", "A cylinder stands upright.", shapes, always)};

constexpr FieldRow mesh_rows[] = {
    row<&MeshSolid::fit>("fit", "Its longest side, in place of the scale.", lengths),
    row<&MeshSolid::scale>("scale", "The length of one of the mesh's units.", lengths, always),
    row<&MeshSolid::min_thickness>(
        "min_thickness", "Thinner parts and loose sheets are thickened to this; 8 voxels at most.",
        depths, always)};

constexpr FieldRow interior_rows[] = {
    row<&Interior::shape>("shape", "Of its rock.", shapes, always),
    row<&Interior::cavity>("cavity", "The edges of the room in it.", lengths, always),
    row<&Interior::cavity_shape>("cavity_shape", "Of that room.", shapes, always),
    row<&Interior::cavity_centre>("cavity_centre", "From the volume's centre to that of the room.",
                                  coordinates),
    row<&Interior::wall>("wall", "No edit changes so much of its outside.", depths, always),
    row<&Interior::open_to_guests>("open_to_guests", "Whether others may enter.", in_rules, always),
    row<&Interior::guests_may_edit>("guests_may_edit", "Whether they may dig.", in_rules, always)};

constexpr FieldRow remnant_rows[] = {
    row<&Remnant::origin>("origin", "The volume that it was first a part of.", always),
    row<&Remnant::offset>("offset", "From the centre of that to its own.", coordinates, always),
    row<&Remnant::scale>("scale", "The length of a unit of that volume's skin.", lengths, always),
    row<&Remnant::voxels>("voxels", "Its rock, encoded.", always)};

constexpr FieldRow vein_rows[] = {
    row<&Vein::material>("material", "The ore.", material, required, always),
    row<&Vein::size>("size", "About the way across one pocket.", features, always),
    row<&Vein::share>("share", "Of the rock that is deep enough.", FieldRange{0.0001, 1}, always),
    row<&Vein::min_depth>("min_depth", "It has at least so much rock over it.", depths, always),
    row<&Vein::seed>("seed", "Equal seeds give equal pockets.", always)};

constexpr FieldRow cut_rows[] = {
    row<&CutFaces::material>("material", "A name that the renderer knows.", always),
    row<&CutFaces::colour>("colour", "A plain colour.", saved_as("")),
    row<&CutFaces::tint>("tint", "With neither, they look like the outside times this.", always),
    row<&CutFaces::tiling>("tiling", "How often their texture repeats.", repeats, always)};

constexpr FieldRow object_rows[] = {
    row<&Object::cells>("cells", "Along its longest side, in place of voxel_size.",
                        FieldRange{2, 1000, "voxels"}),
    row<&Object::colour>("colour", "Of its outside. None: its skin's or its fill's.", saved_as("")),
    row<&Object::cut>("cut", "The faces that carving lays open.", cut_rows),
    row<&Object::outside>(
        "outside",
        "What the triangles of its outside tell, as for sounds. Empty: that of their voxels.",
        material, always),
    row<&Object::inside>("inside", "The same, for its cut faces.", material, always)};

constexpr FieldRow anchor_rows[] = {
    row<&AnchorBox::offset>("offset", "From the volume's centre to its own.", coordinates, always),
    row<&AnchorBox::size>("size", "Its edges, along the volume's axes.", lengths, always)};

constexpr FieldRow breakage_rows[] = {
    row<&Breakage::break_off>(
        "break_off",
        "Whether they can be carved again, or are cosmetic debris. None: on for an object, "
        "or with a strength."),
    row<&Breakage::lifetime>("lifetime",
                             "At 0 they stay, and real ones are saved. None: 0, or 6 s for debris.",
                             FieldRange{0, 1e9, "s"}),
    row<&Breakage::min_voxels>("min_voxels", "A smaller part vanishes.", falling),
    row<&Breakage::max_count>("max_count", "Past so many, the oldest vanish.", FieldRange{0, 4096},
                              saved_as("max")),
    row<&Breakage::is_passable>("passable", "Whether characters and rays pass through them.")};

constexpr FieldRow collapse_rows[] = {
    row<&Collapse::faces>("faces", "The sides whose outermost layer is an anchor.", faces, up_to(6),
                          always),
    row<&Collapse::boxes>("boxes", "The rock in each is an anchor.", anchor_rows,
                          noun("an anchor box"), up_to(256), always),
    row<&Collapse::max_voxels>("max_voxels",
                               "A larger part stays, unless it is of an object. 0 turns collapse "
                               "off. None: any size falls.",
                               falling, always),
    row<&Collapse::fragments>("fragments", "What becomes of the parts that break off.",
                              breakage_rows, saved_as("/fragments"))};

constexpr FieldRow smoothing_rows[] = {
    row<&Smoothing::radius>("radius", "Around the dig. 0 turns it off.", depths, always),
    row<&Smoothing::floor>("floor", "How much, where the ground faces up.", fractions, always),
    row<&Smoothing::walls>("walls", "How much, everywhere else.", fractions, always)};

constexpr FieldRow tool_rows[] = {
    row<&ToolShape::form>("shape", "What one use digs or builds.", forms, always, saved_as("form")),
    row<&ToolShape::size>(
        "size",
        "Width, height and length along the aim. None: 2 m or four voxels, whichever is more.",
        lengths),
    row<&ToolShape::offset>("offset", "Along the aim, from the target to the shape's centre.",
                            coordinates, always),
    row<&ToolShape::power>("power", "A dig counts as so many hits.", FieldRange{1, 255}, always),
    row<&ToolShape::smoothing>("smoothing", "Wears down the ridges of digs.", smoothing_rows)};

constexpr FieldRow style_rows[] = {
    row<&MeshStyle::style>("style", "How its voxels become triangles.", styles, always),
    row<&MeshStyle::sharpness>("sharpness", "Of the contoured style's edges.", fractions, always),
    row<&MeshStyle::shading>("shading", "None: flat if it is blocky, and else smooth.", shadings)};

constexpr auto base = &VolumeDef::base;

constexpr FieldRow volume_rows[] = {
    row<&VolumeDef::name>("name", "Unique in the layout. Saves hold it.", required, in_ground,
                          always),
    row<&VolumeDef::position>("position", "Its centre.", coordinates, in_ground, always),
    row<&VolumeDef::rotation>("rotation", "About its centre.", in_ground, always),
    row<&VolumeDef::size>("size", "Its edges, rounded to 1 to 4,194,304 voxels each.", lengths,
                          in_ground, always),
    row<&VolumeDef::voxel_size>("voxel_size", "The edge of one voxel.",
                                FieldRange{0.001, 1000, "m"}, in_ground, always),
    row<&VolumeDef::fill>("fill", "Its rock, under any layers. Empty: stone, or else the first.",
                          material, in_ground, always),
    alternative<base, Terrain>("terrain", "Ground under the open sky.", terrain_rows, in_ground),
    alternative<base, Block>("block", "A solid that fills the volume.", block_rows, in_ground),
    alternative<base, MeshSolid>("mesh", "The inside of a mesh.", mesh_rows, in_ground),
    alternative<base, Interior>("interior", "Rock around a room.", interior_rows, in_ground),
    alternative<base, Remnant>("remnant", "A fragment. Karst makes it.", remnant_rows, in_ground),
    row<&VolumeDef::object>("object", "Makes a block or a mesh a destructible object.",
                            object_rows),
    row<&VolumeDef::veins>("veins", "Pockets of ore. Where two meet, the later wins.", vein_rows,
                           noun("a vein"), up_to(16), in_ground),
    row<&VolumeDef::foliage>("foliage", "The types of plant that grow on it.", foliage_rows,
                             noun("a type of foliage"), up_to(255), always),
    row<&VolumeDef::style>("", "", style_rows),
    row<&VolumeDef::levels_of_detail>("levels_of_detail", "Whether far ground is coarser.", always),
    row<&VolumeDef::coarsest_level>(
        "coarsest_level", "Far ground stops at this level of detail. Each doubles the voxels.",
        FieldRange{0, 8}),
    row<&VolumeDef::streamed>("streamed", "If not, all of it is always meshed.", always),
    row<&VolumeDef::casts_shadows>("casts_shadows", "For the renderer."),
    row<&VolumeDef::receives_shadows>("receives_shadows", "For the renderer."),
    row<&VolumeDef::collision_layer>("collision_layer", "A bit for each. Fragments inherit it."),
    row<&VolumeDef::tag>("tag", "Text for the game's own use. Fragments inherit it."),
    row<&VolumeDef::collapse>("collapse", "Rock that an edit cuts off from every anchor falls.",
                              collapse_rows),
    row<&VolumeDef::tool>("tool", "For the players who have none of their own.", tool_rows),
    row<&VolumeDef::materials>("material", "Its own palette. Empty: the layout's.", material_rows,
                               noun("a material"), up_to(255), always, saved_as("materials"))};

constexpr FieldRow brush_rows[] = {
    row<&BrushDef::radius>("radius", "Around the target.", lengths),
    row<&BrushDef::strength>("strength", "How far one stroke moves the ground.", depths),
    row<&BrushDef::falloff>("falloff", "0 is a hard disc, and 1 a cosine.", fractions)};

constexpr FieldRow supply_rows[] = {
    row<&SupplyDef::gain>("gain", "For each edit that opens rock.", supplies),
    row<&SupplyDef::cost>("cost", "For each edit that adds rock.", supplies),
    row<&SupplyDef::cap>("cap", "The most that a player holds. None: no limit.", supplies),
    row<&SupplyDef::start>("start", "What a player starts with; the cap at most.", supplies,
                           limited_by<&SupplyDef::cap, most>)};

constexpr FieldRow digger_rows[] = {
    row<&DiggerDef::reach>("reach", "How far from the eye the tool works.", lengths),
    row<&DiggerDef::throw_reach>(
        "throw_reach", "How far from the eye what the player throws may change the ground.",
        lengths),
    row<&DiggerDef::targeting>(
        "targeting", "Whether the tool works where the aim meets the ground, or against the body.",
        targetings),
    row<&DiggerDef::pitch_offset>("pitch_offset", "By which the aim is raised.",
                                  FieldRange{-90, 90, "degrees"}),
    row<&DiggerDef::may_build>("may_build", "Whether the player may build."),
    row<&DiggerDef::may_paint>("may_paint", "Whether they may paint."),
    row<&DiggerDef::may_sculpt>("may_sculpt", "Whether they may sculpt."),
    row<&DiggerDef::may_carve>("may_carve", "Whether they may change objects and fragments."),
    row<&DiggerDef::may_undo>("may_undo", "Whether they may undo and redo their own steps."),
    row<&DiggerDef::may_enter>("may_enter", "Whether they may go into an interior."),
    row<&DiggerDef::may_pick_point>("may_pick_point",
                                    "Whether they may use a tool at any point within reach."),
    row<&DiggerDef::build_materials>(
        "build_materials", "The first is used when they name none. Empty: any.", material),
    row<&DiggerDef::paint_materials>("paint_materials", "The same, for painting.", material),
    row<&DiggerDef::interval>("interval", "From one dig or build to the next.",
                              FieldRange{0, 1e6, "s"}),
    row<&DiggerDef::max_rate>("max_rate", "Uses of any tool.", FieldRange{1e-6, 1e6, "per s"}),
    row<&DiggerDef::burst>("burst", "Uses that may come at once.", FieldRange{1, 1e6}),
    row<&DiggerDef::brush>("brush", "For sculpting.", brush_rows),
    row<&DiggerDef::tool>("tool", "None: that of the volume aimed at.", tool_rows),
    row<&DiggerDef::supply>("supply", "Dig to build, with no undo. None: building is free.",
                            supply_rows)};

constexpr FieldRow point_rows[] = {
    row<&CurvePoint::time>("time", "The part of the phase that has passed.", fractions),
    row<&CurvePoint::share>("share", "The part of the smoke that has come, or has cleared.",
                            fractions)};

// A cloud's message holds these in this order, so a new row goes last.
constexpr FieldRow smoke_rows[] = {
    row<&SmokeDef::max_voxels>("max_voxels", "How much there is.",
                               FieldRange{1, 1 << 18, "voxels"}),
    row<&SmokeDef::voxel_size>("voxel_size", "The edge of one voxel.", FieldRange{0.02, 16, "m"}),
    row<&SmokeDef::extent>("extent", "The edges of its grid, of 4 million voxels at most.", depths),
    row<&SmokeDef::radii>("radii", "How far it spreads along each axis, in proportion.",
                          FieldRange{0.01, 100}),
    row<&SmokeDef::noise>("noise", "How lumpy it is.", fractions),
    row<&SmokeDef::colour>("colour", "For the renderer."),
    row<&SmokeDef::opacity>("opacity", "Light falls to 1/e in 1/opacity metres of it.",
                            FieldRange{0, 1000}),
    row<&SmokeDef::expansion>("expansion", "How long it grows.", phases),
    row<&SmokeDef::sustain>("sustain", "How long it stays.",
                            FieldRange{0, phases.most, "s", false, true}),
    row<&SmokeDef::dissipation>("dissipation", "How long it takes to clear.", phases),
    row<&SmokeDef::fade>("fade", "In which one voxel comes or goes.", FieldRange{0, 10, "s"}),
    row<&SmokeDef::expansion_curve>("expansion_curve", "The pace at which it grows.", curves),
    row<&SmokeDef::dissipation_curve>("dissipation_curve", "The pace at which it clears.", curves),
    row<&SmokeDef::dissipates_by_noise>("dissipates_by_noise", "If not, the newest goes first."),
    row<&SmokeDef::is_reusable>("reusable", "If so, a finished cloud is idle, and is not removed."),
    row<&SmokeDef::expansion_points>("expansion_points", "A curve in place of expansion_curve.",
                                     point_rows, noun("a point"), up_to(256)),
    row<&SmokeDef::dissipation_points>("dissipation_points",
                                       "A curve in place of dissipation_curve.", point_rows,
                                       noun("a point"), up_to(256))};

constexpr FieldRow lake_rows[] = {
    row<&Lake::position>("position", "A point on its surface.", coordinates),
    row<&Lake::radius>("radius", "How far from there it is filled, at most.", lengths)};

constexpr FieldRow source_rows[] = {
    row<&WaterSource::position>("position", "On or above the ground.", coordinates),
    row<&WaterSource::rate>("rate", "How much water passes.", FieldRange{0, 1000, "m³/s"})};

constexpr FieldRow water_rows[] = {
    row<&WaterDef::sea_level>("sea_level", "Open ground below this Y is sea. None: no sea.",
                              coordinates),
    row<&WaterDef::cell_size>("cell_size", "The width of one column of water.",
                              FieldRange{0.1, 4, "m"}),
    row<&WaterDef::lakes>("lakes", "Hollows that are full at the start.", lake_rows, noun("a lake"),
                          up_to(1024)),
    row<&WaterDef::springs>("springs", "Where water comes in.", source_rows, noun("a spring"),
                            up_to(1024)),
    row<&WaterDef::drains>("drains", "Where the water above them leaves.", source_rows,
                           noun("a drain"), up_to(1024))};

constexpr FieldRow volume_root = root<VolumeDef>(volume_rows, noun("a volume"));
constexpr FieldRow material_root = root<MaterialDef>(material_rows, noun("a material"));
constexpr FieldRow style_root = root<MeshStyle>(style_rows, noun("a style"));
constexpr FieldRow tool_root = root<ToolShape>(tool_rows, noun("a tool"));
constexpr FieldRow smoothing_root = root<Smoothing>(smoothing_rows, noun("smoothing"));
constexpr FieldRow digger_root = root<DiggerDef>(digger_rows, noun("a digger"));
constexpr FieldRow smoke_root = root<SmokeDef>(smoke_rows, noun("smoke"));
constexpr FieldRow water_root = root<WaterDef>(water_rows, noun("water"));

}  // namespace
}  // namespace karst::detail

namespace karst {

FieldView::FieldView(const VolumeDef& def) : FieldView(detail::volume_root, &def) {}
FieldView::FieldView(const MaterialDef& def) : FieldView(detail::material_root, &def) {}
FieldView::FieldView(const MeshStyle& def) : FieldView(detail::style_root, &def) {}
FieldView::FieldView(const ToolShape& def) : FieldView(detail::tool_root, &def) {}
FieldView::FieldView(const Smoothing& def) : FieldView(detail::smoothing_root, &def) {}
FieldView::FieldView(const DiggerDef& def) : FieldView(detail::digger_root, &def) {}
FieldView::FieldView(const SmokeDef& def) : FieldView(detail::smoke_root, &def) {}
FieldView::FieldView(const WaterDef& def) : FieldView(detail::water_root, &def) {}

}  // namespace karst
