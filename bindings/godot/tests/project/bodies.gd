extends "case.gd"


func what_breaks_off_is_a_rigid_body():
	var mesh = made(BoxMesh.new(), {"size": Vector3(1, 6, 1)})
	var pillar = {"mesh": mesh, "voxel_size": 0.125, "position": Vector3(0, 3, 0)}
	start([flat(), made(KarstObject.new(), pillar)])
	await settle()
	ok(world.dig(Vector3(0, 2, 0), 1.2))
	await until(func(): return world.get_fragments().size() == 1, "the top has a body")
	var top = world.get_fragments()[0]
	var height = top.global_position.y
	ok(world.push(top, Vector3(top.mass * 2, 0, 0)))
	await until(func(): return top.sleeping and top.global_position.y < height - 1, "it rests")
	check(top.global_position.y > 0.3, top.global_position)
	check(hit_at(top.global_position.x, top.global_position.z).collider == top, "a ray meets it")
	check(world.sample(top.global_position).volume == top, "Karst knows where it lies")


func the_node_of_an_object_follows_its_body():
	var loose = made(KarstCollapse.new(), {"faces": 0})
	var crate = {"size": Vector3.ONE, "cells": 8, "collapse": loose, "position": Vector3(0, 4, 0)}
	var object = made(KarstObject.new(), crate)
	start([flat(), object])
	ok(object.release())
	await until(func(): return absf(object.position.y - 0.5) < 0.1, "it has landed")


func the_games_bodies_have_ground_far_from_the_camera():
	start([flat({"size": Vector3(1000, 32, 1000)})])
	var box = made(RigidBody3D.new(), {"position": Vector3(400, 1, 0)}, self)
	made(CollisionShape3D.new(), {"shape": BoxShape3D.new()}, box)
	var buried = character(Vector3(-400, -6, 0))
	add_child(buried)
	await until(func(): return box.sleeping, "the box sleeps")
	check_near(box.position.y, 0.5, 0.1, "its height")
	check_near(buried.position.y, 0.15, 0.2, "the height of a character that began in rock")
	ok(world.dig(Vector3(400, 0, 0), 3))
	await until(func(): return box.position.y < -2, "it has fallen into the hole")
	buried.position = Vector3(0, 0.1, 400)
	for i in 20:
		await frames(1)
		walk(buried, Vector3.ZERO)
	check(buried.is_on_floor() and buried.position.y > -0.1, "a teleport finds ground")


func an_agent_follows_a_fresh_tunnel():
	var ridge = {"size": Vector3(6, 8, 64), "position": Vector3(16, 4, 0)}
	start([flat(), made(KarstBlock.new(), ridge)])
	var body = character(Vector3(4, 0.1, 3))
	var agent = made(NavigationAgent3D.new(), {"target_position": Vector3(26, 0, 5)}, body)
	add_child(body)
	var map = agent.get_navigation_map()
	var reaches = func(to):
		if NavigationServer3D.map_get_iteration_id(map) == 0:
			return false
		var path = NavigationServer3D.map_get_path(map, body.position, to, true)
		return not path.is_empty() and path[-1].distance_to(to) < 1
	await until(reaches.bind(Vector3(-10, 0, -10)), "there is a way over several tiles")
	check(not reaches.call(agent.target_position), "the ridge is in the way")
	var tunnel = made(BoxShape3D.new(), {"size": Vector3(8, 2.6, 2)})
	ok(world.dig_shape(tunnel, Transform3D(Basis(), Vector3(16, 1.3, 8))))
	await until(reaches.bind(agent.target_position), "the way leads through")
	agent.target_position = agent.target_position
	var step = func():
		var way = agent.get_next_path_position() - body.position
		walk(body, Vector3(way.x, 0, way.z).normalized() * 6)
		return body.position.distance_to(agent.target_position) < 1.5
	await until(step, "the agent has arrived")


func paths_cross_the_tiles_on_hills():
	start([flat({"preset": KarstTerrain.PRESET_HILLS, "size": Vector3(256, 64, 256)})])
	var agent = made(NavigationAgent3D.new(), {}, made(Node3D.new(), {}, self))
	var map = agent.get_navigation_map()
	var on_ground = func(turn):
		var point = Vector3(22, 0, 0).rotated(Vector3.UP, turn)
		return point + Vector3.UP * world.ground_height(point.x, point.z)
	var reaches = func(turn):
		var to = on_ground.call(turn + 2.5)
		var path = NavigationServer3D.map_get_path(map, on_ground.call(turn), to, true)
		return not path.is_empty() and path[-1].distance_to(to) < 1
	await until(func(): return NavigationServer3D.map_get_iteration_id(map) > 0, "there is a map")
	await until(func(): return range(40).all(reaches), "every way is found")


func a_patch_opens_the_games_own_ground():
	var plane = made(PlaneMesh.new(), {"size": Vector2(60, 60)})
	var ground = made(MeshInstance3D.new(), {"mesh": plane}, self)
	ground.create_trimesh_collision()
	var patch = made(KarstPatch.new(), {"ground": ground, "size": Vector3(16, 16, 16)})
	start([patch])
	ok(world.dig(Vector3.ZERO, 3))
	await settle()
	check_near(floor_at(0, 0), -3, 0.1, "the hole")
	for x in range(40, 200):
		check_near(floor_at(x / 10.0, 1.1), 0, 0.05, "the ground at %s" % x)
	check(hit_at(20, 0).collider == ground.get_child(0), "the rest is the game's")
	check(world.patch_at(Vector3(0, -1, 0)).volume == patch, "patch_at")
	world.free()
	await frames(2)
	check_near(floor_at(0, 0), 0, 0.01, "the ground without the world")


func a_digger_has_rules_supply_and_an_interior():
	start([flat(), made(KarstInterior.new(), {"size": Vector3(20, 12, 20)})])
	var body = character(Vector3(0, 0.1, 0))
	var eye = {"position": Vector3(0, 1.6, 0), "rotation": Vector3(-0.4, 0, 0), "burst": 100}
	var digger = made(KarstDigger.new(), eye, body)
	add_child(body)
	check(digger.use(KarstDigger.USE_BUILD).code == "not_allowed", "building is off")
	digger.can_dig = func(box): return box.get_center().z > 0
	check(digger.use().code == "not_allowed", "the game's rule")
	digger.can_dig = Callable()
	ok(world.protect("lawn", AABB(Vector3(-9, -9, -9), Vector3(18, 18, 18))))
	check(digger.use().code == "not_allowed", "a protected box")
	ok(world.unprotect("lawn"))
	for flag in ["may_build", "may_paint", "may_sculpt", "may_undo"]:
		digger.set(flag, true)
	digger.material = "gold"
	check(digger.get_target().material == "grass", "the target")
	var before = world.hash()
	for tool in [KarstDigger.USE_PAINT, KarstDigger.USE_SCULPT, KarstDigger.USE_BUILD]:
		check(ok(digger.use(tool)).changed, tool)
		ok(digger.use(KarstDigger.USE_UNDO))
	check(world.hash() == before, "all is undone")
	digger.supply = KarstSupply.new()
	check(digger.use(KarstDigger.USE_BUILD).code == "no_supply", "no supply")
	ok(digger.use())
	check(digger.get_supply_left() == 1, "a dig earns")
	ok(digger.enter())
	await until(func(): return body.position.y < -500, "the character is inside")
	for i in 30:
		await frames(1)
		walk(body, Vector3.ZERO)
	check(body.is_on_floor(), "the interior has a floor")
	ok(digger.use(KarstDigger.USE_LEAVE))
	await until(func(): return body.position.length() < 1, "they are back")


func a_freed_fragment_leaves_the_world():
	var level = func():
		var volumes = [flat()]
		for x in [0, 8, 16]:
			var mesh = made(BoxMesh.new(), {"size": Vector3(1, 6, 1)})
			var pillar = {"mesh": mesh, "voxel_size": 0.125, "position": Vector3(x, 3, 0)}
			volumes.append(made(KarstObject.new(), pillar))
		start(volumes)
	level.call()
	await settle()
	for x in [0, 8, 16]:
		ok(world.dig(Vector3(x, 2, 0), 1.2))
	await until(func(): return world.get_fragments().size() == 3, "the tops have bodies")
	var top = world.get_fragments()[0]
	var place = top.global_position
	check(world.sample(place).volume == top, "it is solid")
	top.queue_free()
	await frames(3)
	check(not world.sample(place).solid, "it is gone")
	await until(func(): return floor_at(0, 0) < 1, "only its stump has collision")
	world.get_fragments()[0].queue_free()
	world.queue_free()
	await frames(2)
	level.call()
	await frames(3)
	check(world.get_fragments().size() == 1, "only the one that went with its world is saved")


func an_agent_that_stopped_short_sets_out_again():
	var ridge = {"size": Vector3(6, 8, 64), "position": Vector3(16, 4, 0)}
	start([flat(), made(KarstBlock.new(), ridge)])
	var body = made(Node3D.new(), {"position": Vector3(5, 0, -0.5)}, self)
	var agent = made(NavigationAgent3D.new(), {"target_position": Vector3(26, 0, 15)}, body)
	var bystander = made(Node3D.new(), {"position": Vector3(3, 0, 3)}, self)
	var idle = made(NavigationAgent3D.new(), {}, bystander)
	var walks_to = func(point):
		if not agent.is_navigation_finished():
			var next = agent.get_next_path_position() * Vector3(1, 0, 1)
			body.position = body.position.move_toward(next, 0.3)
		return agent.is_navigation_finished() and body.position.distance_to(point) < 2
	await until(walks_to.bind(Vector3(12, 0, 15)), "it has stopped at the ridge")
	var tunnel = made(BoxShape3D.new(), {"size": Vector3(8, 2.6, 2)})
	ok(world.dig_shape(tunnel, Transform3D(Basis(), Vector3(16, 1.3, 8))))
	await until(walks_to.bind(agent.target_position), "it has arrived")
	check(idle.is_navigation_finished(), "an agent with no target stays")


func the_navigation_of_dug_caves_has_no_overlaps():
	start([flat({"size": Vector3(64, 48, 64), "caves": KarstCaves.new()})])
	for i in 12:
		ok(world.dig(Vector3(0, 0.5 - i * 0.4, 10 - i), 1.6))
	var agent = made(NavigationAgent3D.new(), {}, made(Node3D.new(), {}, self))
	var map = agent.get_navigation_map()
	var is_baked = func():
		var regions = NavigationServer3D.map_get_regions(map)
		var has_mesh = func(it): return NavigationServer3D.region_get_bounds(it).has_surface()
		return regions.filter(has_mesh).size() == 16
	await until(is_baked, "all tiles are baked", 90)
	var end = Vector3(0, -5.3, -1)
	var reaches = func():
		var path = NavigationServer3D.map_get_path(map, Vector3(0, 0, 15), end, true)
		return not path.is_empty() and path[-1].distance_to(end) < 1
	await until(reaches, "a way leads down the tunnel")
