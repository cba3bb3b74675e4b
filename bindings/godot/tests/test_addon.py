"""Tries the packed add-on in the real Godot, each time in a new project. ./dev godot test runs it.

The cases are GDScript, in project/. One passes if it prints FINISHED and no error or warning.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[2] / "build"
GODOT = BUILD / "bin/godot"
PICTURES = BUILD / "godot/pictures"
JOLT = '[physics]\n3d/physics_engine="Jolt Physics"\n'
# A software display has no vertical sync, and says so.
HARMLESS = "Could not set V-Sync mode|Running as root|as `root`"
# The fields for which a node, its class or its transform stands, and those that only Karst sets.
NO_PROPERTIES = set(
    "terrain block interior object patch remnant origin voxels position rotation id "
    "generator_settings sea_level cell_size lakes springs drains".split()
)


def line_of(word, output):
    return re.search(f"^{word} (.*)", output, re.MULTILINE)[1]


class InProject(unittest.TestCase):
    source = HERE / "project"
    settings = ""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="karst ü ")))
        self.project = self.folder / "project"
        shutil.copytree(self.source, self.project)
        shutil.unpack_archive(os.environ["KARST_ADDON"], self.project)
        with (self.project / "project.godot").open("a") as file:
            file.write(self.settings)
        # Godot's first import crashes as it exits, unless it has loaded the extension at its start.
        (self.project / ".godot").mkdir()
        (self.project / ".godot/extension_list.cfg").write_text(
            "res://addons/karst/karst.gdextension\n"
        )
        PICTURES.mkdir(exist_ok=True)

    def start(self, *arguments, program=None, home="home", window=False):
        command = [program] if program else [GODOT, "--path", self.project]
        command += ["--audio-driver", "Dummy"] if window else ["--headless"]
        if window:
            manager = 'openbox & manager=$!; "$@"; status=$?; kill $manager; exit $status'
            screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24"]
            command = [*screen, "sh", "-c", manager, "sh", *command]
        homes = {f"XDG_{it}_HOME": self.folder / home for it in ["DATA", "CONFIG", "CACHE"]}
        process = subprocess.Popen(
            ["timeout", "300", *command, *arguments],
            env={**os.environ, **homes},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def finish(self, process, allowed=HARMLESS, last="FINISHED"):
        output = process.stdout.read()
        complaints = re.findall(r"^.*(?:ERROR|WARNING|leaked).*", output, re.MULTILINE)
        unexpected = [it for it in complaints if not re.search(f"{allowed}|{HARMLESS}", it)]
        if unexpected or process.wait() != 0 or last not in output:
            self.fail(f"Godot exited with {process.wait()}:\n{output[-6000:]}")
        return output

    def start_case(self, script, method, *more, before=(), **how):
        return self.start(*before, "--script", "run.gd", "--", method, script, *more, **how)

    def case(self, script, method, allowed=HARMLESS):
        return self.finish(self.start_case(script, method), allowed)

    def port_of(self, server):
        while not (line := server.stdout.readline()).startswith("PORT "):
            if not line or "ERROR" in line:
                self.fail(line + server.stdout.read())
        return line.split()[1]

    def export(self):
        template = BUILD / "godot/debian/usr/bin/godot-template-release"
        if not template.exists():
            self.skipTest("only Debian's Godot comes with an export template")
        (self.project / "export_presets.cfg").write_text(
            '[preset.0]\nname="Linux"\nplatform="Linux"\nrunnable=true\n'
            'export_filter="all_resources"\ninclude_filter=""\nexclude_filter=""\n'
            f'[preset.0.options]\ncustom_template/release="{template}"\n'
            'binary_format/architecture="x86_64"\n'
        )
        game = self.folder / "game/game.x86_64"
        game.parent.mkdir()
        self.finish(self.start("--export-release", "Linux", game), last="")
        return game


class Volumes(InProject):
    def test_every_kind_of_ground(self):
        self.case("volumes.gd", "every_kind_of_ground")

    def test_every_call_answers(self):
        self.case("volumes.gd", "every_call_answers")

    def test_nodes_that_change_keep_their_digs(self):
        self.case("volumes.gd", "nodes_that_change_keep_their_digs")

    def test_a_changed_level_keeps_the_digs(self):
        self.case("volumes.gd", "a_changed_level_keeps_the_digs", "the save is migrated")

    def test_a_world_with_no_save_keeps_its_digs_when_it_restarts(self):
        self.case("volumes.gd", "a_world_with_no_save_keeps_its_digs_when_it_restarts")

    def test_paths_cross_the_tiles_on_hills(self):
        self.case("bodies.gd", "paths_cross_the_tiles_on_hills")

    def test_a_reparented_volume_keeps_its_digs(self):
        self.case("volumes.gd", "a_reparented_volume_keeps_its_digs")

    def test_a_respawned_volume_is_whole(self):
        self.case("volumes.gd", "a_respawned_volume_is_whole")

    def test_wrong_objects_are_refused(self):
        self.case("volumes.gd", "wrong_objects_are_refused", "^ERROR: (?!FAILED)")

    def test_one_player_keeps_an_id_through_renames_and_respawns(self):
        self.case("players.gd", "one_player_keeps_an_id_through_renames_and_respawns")

    def test_several_players_are_told_apart(self):
        self.case("players.gd", "several_players_are_told_apart")

    def test_an_agent_that_stopped_short_sets_out_again(self):
        self.case("bodies.gd", "an_agent_that_stopped_short_sets_out_again")

    def test_the_navigation_of_dug_caves_has_no_overlaps(self):
        self.case("bodies.gd", "the_navigation_of_dug_caves_has_no_overlaps")

    def test_a_handler_may_free_the_world(self):
        self.case("volumes.gd", "a_handler_may_free_the_world", "not in the scene tree")

    def test_faults_are_named_and_cost_no_dig(self):
        output = self.case("volumes.gd", "faults_are_named_and_cost_no_dig", "^ERROR: (?!FAILED)")
        for cause in ["voxel_size is -1", "cheese", "heightmap has no image", "saves no digs"]:
            self.assertIn(cause, output)


class Shaping(InProject):
    def test_formulas_biomes_and_splines_shape_a_terrain(self):
        self.case("shaping.gd", "formulas_biomes_and_splines_shape_a_terrain")

    def test_a_terrain_erodes_in_steps_as_one_edit(self):
        self.case("shaping.gd", "a_terrain_erodes_in_steps_as_one_edit")

    def test_each_setting_of_a_brush_counts(self):
        self.case("shaping.gd", "each_setting_of_a_brush_counts")

    def test_a_region_is_pasted_turned_and_mirrored(self):
        self.case("shaping.gd", "a_region_is_pasted_turned_and_mirrored")

    def test_the_properties_have_every_field(self):
        output = self.case("shaping.gd", "the_properties_have_every_field")
        reference = (BUILD.parent / "docs/field-reference.md").read_text()
        fields = set(re.findall(r"^\| `(\w+)` \|", reference, re.MULTILINE))
        self.assertEqual(fields - set(line_of("PROPERTIES", output).split()), NO_PROPERTIES)


class Water(InProject):
    def test_water_runs_off_a_patch_onto_the_games_own_ground(self):
        self.case("water.gd", "water_runs_off_a_patch_onto_the_games_own_ground")

    def test_a_lake_runs_out_and_is_not_filled_again(self):
        method = "a_lake_runs_out_and_is_not_filled_again"
        self.finish(self.start_case("water.gd", method, before=["--fixed-fps", "20"]))

    def test_nodes_change_the_water_at_once(self):
        output = self.case("water.gd", "nodes_change_the_water_at_once", "^ERROR: (?!FAILED)")
        self.assertIn("KarstDrain: rate is -1", output)

    def test_an_agent_keeps_out_of_deep_water(self):
        self.case("water.gd", "an_agent_keeps_out_of_deep_water")

    def test_sand_slumps(self):
        self.case("water.gd", "sand_slumps")


class GodotPhysics(InProject):
    def test_a_dig_has_collision_a_few_frames_later(self):
        self.case("volumes.gd", "a_dig_has_collision_a_few_frames_later")

    def test_what_breaks_off_is_a_rigid_body(self):
        self.case("bodies.gd", "what_breaks_off_is_a_rigid_body")

    def test_a_freed_fragment_leaves_the_world(self):
        self.case("bodies.gd", "a_freed_fragment_leaves_the_world")

    def test_the_node_of_an_object_follows_its_body(self):
        self.case("bodies.gd", "the_node_of_an_object_follows_its_body")

    def test_the_games_bodies_have_ground_far_from_the_camera(self):
        self.case("bodies.gd", "the_games_bodies_have_ground_far_from_the_camera")

    def test_an_agent_follows_a_fresh_tunnel(self):
        self.case("bodies.gd", "an_agent_follows_a_fresh_tunnel")

    def test_wood_floats_and_stone_sinks(self):
        method = "wood_floats_and_stone_sinks"
        self.finish(self.start_case("water.gd", method, before=["--fixed-fps", "60"]))

    def test_a_patch_opens_the_games_own_ground(self):
        self.case("bodies.gd", "a_patch_opens_the_games_own_ground")

    def test_a_digger_has_rules_supply_and_an_interior(self):
        self.case("bodies.gd", "a_digger_has_rules_supply_and_an_interior")

    def test_a_tunnel_is_dug_walked_and_there_after_a_restart(self, program=None):
        first = self.finish(self.start("--", "dig_and_walk", program=program))
        second = self.finish(self.start("--", "find_the_tunnel", program=program))
        self.assertEqual(line_of("HASH", first), line_of("HASH", second))


class Jolt(GodotPhysics):
    settings = JOLT

    def test_the_same_in_an_exported_game(self):
        self.test_a_tunnel_is_dug_walked_and_there_after_a_restart(self.export())


class Network(InProject):
    settings = JOLT + "[application]\nrun/flush_stdout_on_print=true\n"

    def test_two_processes_dig_and_end_with_equal_hashes(self):
        server = self.start_case("network.gd", "serve")
        client = self.start_case("network.gd", "join", self.port_of(server), home="other")
        outputs = [self.finish(client), self.finish(server, 'migrated, since .* "Crate"')]
        self.assertEqual(*[line_of("HASH", it) for it in outputs])


class Pictures(InProject):
    def draw(self, renderer):
        before = ["--rendering-method", renderer, "--resolution", "800x450"]
        file = PICTURES / f"water_{renderer}.png"
        self.finish(self.start_case("water.gd", "water_is_drawn", file, before=before, window=True))
        file = PICTURES / f"{renderer}.png"
        process = self.start_case("pictures.gd", "all_is_drawn", file, before=before, window=True)
        return self.finish(process)

    def test_forward_plus(self):
        self.assertIn("Forward+", self.draw("forward_plus"))

    def test_compatibility(self):
        self.assertIn("Compatibility", self.draw("gl_compatibility"))


class Editor(InProject):
    def drive(self, method):
        options = ["--editor", "--rendering-method", "gl_compatibility", "--maximized", "--"]
        picture = PICTURES / f"editor_{method}.png"
        return self.finish(self.start(*options, method, "res://level.tscn", picture, window=True))

    def test_it_sculpts_undoes_saves_and_reopens(self):
        sculpted = self.drive("sculpt")
        self.assertEqual(line_of("STATE", sculpted), line_of("STATE", self.drive("reopen")))
        played = self.finish(self.start("--", "open_the_level"))
        exported = self.finish(self.start("--", "open_the_level", program=self.export()))
        self.assertEqual(line_of("GROUND", played), line_of("GROUND", exported))

    def test_it_shapes_land_with_one_step_of_undo_for_each_change(self):
        self.drive("shape")


class Example(InProject):
    source = HERE.parent / "example"
    settings = "[application]\nrun/flush_stdout_on_print=true\n"

    def setUp(self):
        super().setUp()
        for name in ["case.gd", "run.gd", "example.gd"]:
            shutil.copy(InProject.source / name, self.project)
        self.finish(self.start("--import"), last="")

    def test_a_host_and_a_guest_play(self):
        server = self.start_case("example.gd", "host")
        client = self.start_case("example.gd", "join", self.port_of(server), home="other")
        outputs = [self.finish(client), self.finish(server)]
        self.assertEqual(*[line_of("HASH", it) for it in outputs])


class Windows(InProject):
    def test_the_library_loads_under_wine_and_has_its_entry(self):
        loader = self.folder / "load.exe"
        source = self.folder / "load.c"
        source.write_text(
            "#include <windows.h>\nint main(void) {\n"
            '    HMODULE library = LoadLibraryA("libkarst_godot.dll");\n'
            '    return !library || !GetProcAddress(library, "karst_godot_init");\n}\n'
        )
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", source, "-o", loader], check=True)
        wine = {**os.environ, "WINEPREFIX": str(BUILD / "godot/wine"), "WINEDEBUG": "-all"}
        folder = self.project / "addons/karst/bin"
        subprocess.run(["wine", loader], cwd=folder, env=wine, check=True)


class Scripts(InProject):
    def test_godots_compiler_has_no_warning_and_the_source_is_typed(self):
        ignore = shutil.ignore_patterns("project.godot")
        shutil.copytree(Example.source, self.project, ignore=ignore, dirs_exist_ok=True)
        source = [self.project / it.name for it in Example.source.glob("*.gd")]
        source += self.project.glob("addons/karst/**/*.gd")
        shutil.copy(HERE.parent / "bench/bench.gd", self.project)
        tests = [it for it in self.project.rglob("*.gd") if it not in source]
        names = self.case("lint.gd", "list_warnings")
        usual = line_of("USUAL", names).split()
        strict = [*usual, "untyped_declaration", *line_of("UNSAFE", names).split()]
        for files, warnings in [(source, strict), (tests, usual)]:
            settings = "".join(f"gdscript/warnings/{name}=2\n" for name in warnings)
            rules = 'gdscript/warnings/directory_rules={"res://addons": 1}\n'
            (self.project / "override.cfg").write_text(f"[debug]\n{rules}{settings}")
            for file in files:
                with self.subTest(file=file.name):
                    self.finish(self.start("--check-only", "--script", file), last="")


if __name__ == "__main__":
    unittest.main()
