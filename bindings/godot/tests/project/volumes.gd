extends "case.gd"


class Dome:
	extends KarstGenerator

	func _density(point):
		return point.length() - 6.0

	func _material(point):
		return "gold" if point.y > 5.0 else ""


func a_dig_has_collision_a_few_frames_later():
	var ground := KarstTerrain.new()
	ground.size = Vector3(64, 32, 64)
	world = KarstWorld.new()
	world.add_child(ground)
	add_child(world)
	add_child(Camera3D.new())
	var reply: Dictionary = world.dig(Vector3.ZERO, 3.0)
	check(reply.ok and reply.changed and reply.dug.grass > 0 and reply.built == {}, reply)
	await frames(2)
	check_near(floor_at(0, 0), -3, 0.1, "the crater's floor")
	check(hit_at(0, 0).collider == ground, "the ray reports the terrain")
	ok(world.undo())
	await until(func(): return floor_at(0, 0) > -0.1, "the hole is filled")


func every_kind_of_ground():
	var image = Image.create_empty(8, 8, false, Image.FORMAT_RF)
	image.fill(Color(0.25, 0, 0))
	var size = Vector3(16, 16, 16)
	var mapped = {"heightmap": ImageTexture.create_from_image(image), "height_scale": 8}
	var weights = made(KarstWeightMap.new(), {"material": "gold", "weights": image})
	mapped.merge({"size": size, "weight_maps": [weights] as Array[KarstWeightMap]})
	var tiling = made(KarstTiling.new(), {"size": 16.0, "bottom": -8.0, "top": 8.0})
	var tiled = flat({"tiling": tiling, "position": Vector3(0, 0, 20)})
	var ball = {"mesh": SphereMesh.new(), "scale": Vector3.ONE * 6, "position": Vector3(-20, 0, 0)}
	start(
		[
			flat(mapped),
			tiled,
			flat({"size": size, "generator": Dome.new(), "position": Vector3(20, 0, 0)}),
			made(KarstMesh.new(), ball),
			made(KarstBlock.new(), {"size": Vector3(4, 2, 4), "position": Vector3(0, 0, -20)}),
			flat({"endless": true, "position": Vector3(0, -100, 0)}),
		]
	)
	await settle()
	for place in [[0, 0, 2], [0, 20, 0], [20, 0, 6], [-20, 0, 3], [0, -20, 1]]:
		check_near(floor_at(place[0], place[1]), place[2], 0.15, "the ground at %s" % [place])
	check(world.ray(Vector3(20, 9, 0), Vector3.DOWN).material == "gold", "the script's material")
	check(world.ray(Vector3(0, 9, 0), Vector3.DOWN).material == "gold", "the weight map")
	check_near(world.ground_height(9000, 9000), -100, 0.1, "endless ground")
	ok(tiled.add_tile(Vector2i(1, 0)))
	check(tiled.tile_at(Vector3(16, 0, 20)).exists, "the tile is there")
	check_near(world.ground_height(16, 20), 0, 0.1, "the new tile")


func nodes_that_change_keep_their_digs():
	var block = made(KarstBlock.new(), {"name": "Rock", "size": Vector3(8, 8, 8)})
	start([flat({"position": Vector3(0, -10, 0)}), block])
	ok(world.dig(Vector3(0, 4, 0), 2))
	block.position.x = 10
	await settle()
	check_near(floor_at(10, 0), 2, 0.1, "the moved hole")
	block.fill = "gold"
	check(world.ray(Vector3(10, 9, 0), Vector3.DOWN).material == "gold", "the new fill")
	world.remove_child(block)
	await settle()
	check_near(floor_at(10, 0), -10, 0.1, "the ground without it")
	world.add_child(block)
	check_near(world.ground_height(10, 0), 2, 0.1, "the hole when it is back")

	var late = {"name": "Late", "size": Vector3(8, 8, 8), "position": Vector3(-15, 0, 0)}
	made(KarstBlock.new(), late, world)
	ok(world.dig(Vector3(-15, 4, 0), 1))
	ok(world.set_data("purse", {"gold": 3}))
	await frames(2)
	world.free()
	block = made(KarstBlock.new(), {"name": "Rock", "size": Vector3(8, 8, 8)})
	start([flat({"position": Vector3(0, -10, 0)}), block])
	var hit = world.ray(Vector3(0, 9, 0), Vector3.DOWN)
	check(hit.material == "stone" and absf(hit.point.y - 2) < 0.1, hit)
	check_near(world.ground_height(-15, 0), -10, 0.1, "the ground before the late one comes")
	await frames(2)
	made(KarstBlock.new(), late, world)
	check_near(world.ground_height(-15, 0), 3, 0.1, "its hole")
	check(world.get_data("purse").value == {"gold": 3}, "the game's data")


func a_changed_level_keeps_the_digs():
	start([flat()])
	ok(world.dig(Vector3.ZERO, 3))
	world.free()
	start([flat({"size": Vector3(96, 32, 96)})])
	check_near(world.ground_height(0, 0), -3, 0.1, "the hole")
	await frames(2)


func a_world_with_no_save_keeps_its_digs_when_it_restarts():
	start([flat()], {"saves_digs": false})
	ok(world.dig(Vector3.ZERO, 3))
	world.ground_material = StandardMaterial3D.new()
	check_near(world.ground_height(0, 0), -3, 0.1, "the hole under a new material")
	world.reparent(made(Node3D.new(), {}, self))
	check_near(world.ground_height(0, 0), -3, 0.1, "the hole under a new parent")
	check(not DirAccess.dir_exists_absolute("user://karst"), "nothing is written")


func faults_are_named_and_cost_no_dig():
	start([flat()])
	ok(world.dig(Vector3.ZERO, 3))
	check(world.dig(Vector3(NAN, 0, 0), 1).code == "invalid_argument", "no place")
	check("pwoer" in world.dig(Vector3.ZERO, 1, {"pwoer": 2}).error, "an unknown option")
	check(not world.dig(Vector3.ZERO, 1, {"power": "x"}).ok, "an option of another type")
	check(not world.dig_shape(null, Transform3D()).ok, "no shape")
	check(not world.build(Vector3.ZERO, 1, "cheese").ok, "no such material")
	world.free()
	var faults = [{"voxel_size": -1.0}, {"fill": "cheese"}, {"heightmap": ImageTexture.new()}]
	for fault in faults:
		start([flat(fault), made(KarstBlock.new(), {"size": Vector3.ONE * 2})])
		check_near(world.ground_height(0, 0), 1, 0.1, "the sound volume")
		check(world.stats().save_path == "", "the save is left alone")
		await frames(2)
		world.free()
	start([flat()])
	check_near(world.ground_height(0, 0), -3, 0.1, "the hole")


func every_call_answers():
	var plants = [made(KarstFoliage.new(), {"name": "fir", "density": 0.0, "collides": true})]
	var ground = flat({"foliage": Array(plants, TYPE_OBJECT, "KarstFoliage", null)})
	start([ground])
	var events = []
	world.edited.connect(func(event): events.append(event))
	var before = world.hash()
	check(before.length() == 16, before)
	ok(world.begin_record())
	var at = func(x): return Transform3D(Basis.from_scale(Vector3.ONE * 3), Vector3(x, 0, 0))
	var shapes = [BoxShape3D, SphereShape3D, CylinderShape3D, CapsuleShape3D, PrismMesh]
	for i in shapes.size():
		check(ok(world.dig_shape(shapes[i].new(), at.call(i * 5))).changed, shapes[i])
	check(ok(world.build_shape(BoxShape3D.new(), at.call(-5), "gold")).built.gold == 108, "a box")
	check(ok(world.paint(Vector3(-10, 0, 0), 2, "gold")).built.gold > 0, "paint")
	ok(world.sculpt(Vector3(-20, 0, 0), 3, KarstWorld.BRUSH_RAISE, {"strength": 1}))
	check_near(world.ground_height(-20, 0), 1, 0.15, "the raised ground")
	var blast = world.explode(Vector3(0, 0, 10), 2, {"targets": [Vector3(0, 1, 10)]})
	check(blast.damage[0] > 50, blast)
	var record = world.end_record()
	var edits = ok(ground.export_edits()).edits
	var after = world.hash()
	ok(world.apply_record(record, false))
	check(world.hash() == before, "the record is taken back")
	check(world.dig(Vector3.ZERO, 1, {"preview": true}).changed and world.hash() == before, "preview")
	ok(ground.import_edits(edits))
	check(world.hash() == after, "the edits are imported")
	ok(world.reset())

	var up = Transform3D(Basis(), Vector3(0, 5, 0))
	check_near(world.sweep(SphereShape3D.new(), up, Vector3.DOWN * 9).distance, 4.5, 0.05, "sweep")
	check(world.overlap(CapsuleShape3D.new(), Transform3D()).hit, "overlap")
	check(world.pierce(up.origin, Vector3.DOWN, 50, 50).passages.size() == 3, "three strata")
	check(world.sample(Vector3(0, -9, 0)).volume == ground, "sample")
	var map = world.top_down_map(AABB(Vector3(-4, -4, -4), Vector3(8, 8, 8)), Vector2i(2, 3))
	check(map.heights.size() == 6 and map.materials[5] == "grass", map)
	var first = ground.voxel_at(Vector3(0, -0.2, 0)).voxel
	var voxels = ground.read_voxels(first, Vector3i.ONE)
	voxels.materials[0] = 4
	ok(ground.write_voxels(first, Vector3i.ONE, voxels.distances, voxels.materials))
	check(world.count().voxels.gold == 1, "one voxel was written")
	ok(world.add_plant("fir", Vector3(3, 0, 3)))
	await settle()
	check_near(floor_at(3, 3), 4, 0.1, "the top of the tree's collider")
	var everywhere = AABB(Vector3.ONE * -9, Vector3.ONE * 18)
	check(world.plants(everywhere).plants[0].type == "fir", "the plant")
	check(world.remove_plants(everywhere).removed == 1, "it is removed")
	check(events[0].volume == ground and events[0].dug.grass > 0, events[0])

	var wall = made(StaticBody3D.new(), {"position": Vector3(2, 0, 0)}, self)
	var slab = made(BoxShape3D.new(), {"size": Vector3(0.3, 60, 60)})
	made(CollisionShape3D.new(), {"shape": slab}, wall)
	await frames(2)
	var cloud = ok(world.add_smoke(Vector3.UP, made(KarstSmoke.new(), {"expansion": 0.1}))).cloud
	await until(func(): return world.sight(Vector3(0, 1, -3), Vector3(0, 1, 3)).blocked, "smoke")
	check(world.sight(Vector3(3, 1, -3), Vector3(3, 1, 3)).thickness == 0, "a wall stops smoke")
	ok(world.remove_smoke(cloud))
	check(world.get_clouds().is_empty(), "it is gone")


func a_handler_may_free_the_world():
	start([flat()])
	world.edited.connect(func(_event): remove_child(world))
	ok(world.dig(Vector3.ZERO, 3))
	await until(func(): return not world.is_inside_tree(), "the handler has run")
	check(not world.dig(Vector3.ZERO, 1).ok, "it does not run outside the tree")
	world.free()
	start([flat()])
	check_near(world.ground_height(0, 0), -3, 0.1, "the hole")


func rock(x):
	var block = {"name": "Rock", "size": Vector3.ONE * 4, "position": Vector3(x, 2, 0)}
	return made(KarstBlock.new(), block)


func a_reparented_volume_keeps_its_digs():
	var ground = flat({"name": "Ground"})
	start([ground])
	ok(world.dig(Vector3.ZERO, 3))
	var group = made(Node3D.new(), {"name": "Group"}, world)
	ground.reparent(group)
	check_near(world.ground_height(0, 0), -3, 0.1, "the hole under a new parent")
	ok(world.undo())
	ok(world.redo())
	group.remove_child(ground)
	await frames(2)
	ground.name = "Other"
	world.add_child(ground)
	check_near(world.ground_height(0, 0), -3, 0.1, "the hole when it comes back elsewhere")
	ground.reparent(group, false)
	group.position.y = 1
	await settle()
	check_near(floor_at(0, 0), -2, 0.1, "the hole that has moved with its parent")
	ok(world.dig(Vector3(10, 1, 0), 2))
	world.free()
	start([flat({"name": "Ground"})])
	check_near(world.ground_height(10, 0), -2, 0.1, "a later hole in the next run")


func a_respawned_volume_is_whole():
	var ground = flat({"name": "Ground"})
	var ore = rock(0)
	start([ground, ore])
	ok(world.dig(Vector3(-10, 0, 0), 2))
	for x in [0, 10, 10, 20]:
		ok(world.dig(ore.position + Vector3.UP * 2, 1.5))
		ore.queue_free()
		await frames(2)
		ore = made(rock(x), {}, world)
		check_near(world.ground_height(x, 0), 4, 0.1, "the new rock at %s" % x)
	ok(world.dig(Vector3(20, 4, 0), 1.5))
	world.remove_child(ore)
	var other = made(rock(5), {}, world)
	check_near(world.ground_height(5, 0), 4, 0.1, "a namesake of a rock that is away")
	other.free()
	world.add_child(ore)
	check_near(world.ground_height(20, 0), 2.5, 0.1, "that rock when it is back")
	ground.free()
	await frames(2)
	made(flat({"name": "Ground"}), {}, world)
	check_near(world.ground_height(-10, 0), -2, 0.1, "ground that is streamed in again")
	world.free()
	start([flat({"name": "Ground"})])
	await frames(2)
	made(rock(20), {}, world)
	check_near(world.ground_height(20, 0), 2.5, 0.1, "a rock that went with its world")


func wrong_objects_are_refused():
	start([flat()])
	var before = world.hash()
	var freed = KarstDigger.new()
	var stale = {"digger": freed}
	freed.free()
	var wrong = [stale, {"digger": self}, {"volume": self}, {"volume": BoxMesh.new()}]
	wrong.append({"targets": [self]})
	var far = made(KarstWorld.new(), {"saves_digs": false}, self)
	wrong.append({"digger": made(KarstDigger.new(), {"world": far}, self)})
	for i in wrong.size():
		check(not world.explode(Vector3.ZERO, 2, wrong[i]).ok, "the options at %s" % i)
	for item in [self, BoxMesh.new(), null, 1]:
		check(not world.ray(Vector3.UP, Vector3.DOWN, 9, {"volumes": [item]}).ok, item)
	check(world.hash() == before, "nothing is dug")
	ok(world.dig(Vector3.ZERO, 1, {"digger": null, "volume": null}))
	ok(world.set_data("bag", [1, {"a": null}]))
	var endless = []
	endless.append(endless)
	for value in [self, [[self]], {"a": BoxMesh.new()}, {self: 1}, frames, ready, endless]:
		check(not world.set_data("bag", value).ok, "a value of type %s" % typeof(value))
	endless.clear()
	check(world.get_data("bag").value == [1, {"a": null}], "the old value stays")
