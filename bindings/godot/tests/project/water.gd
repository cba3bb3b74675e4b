extends "case.gd"
## Water and loose ground, with the rest of a game.


func box(size):
	return made(BoxShape3D.new(), {"size": size})


func dig_pit(centre, size):
	ok(world.dig_shape(box(size), Transform3D(Basis(), centre)))


func surface_at(point):
	return ok(world.water_at(point)).get("surface", INF)


func add_lake():
	made(KarstLake.new(), {"position": Vector3(-8, -1, 0)}, world)


func a_lake_runs_out_and_is_not_filled_again():
	start([flat()])
	dig_pit(Vector3(-8, 0, 0), Vector3(10, 8, 10))
	dig_pit(Vector3(4, 0, 0), Vector3(10, 8, 10))
	add_lake()
	check_near(surface_at(Vector3(-8, -3, 0)), -1, 0.01, "the lake")
	check(ok(world.ray(Vector3(-8, 5, 0), Vector3.DOWN, 20, {"water": true})).water, "a ray stops")
	var amount = world.water().cubic_metres
	dig_pit(Vector3(-2, 0, 0), Vector3(4, 8, 10))
	await until(func(): return world.water().resting, "the water rests", 120)
	check_near(surface_at(Vector3(4, -3.5, 0)), -2.64, 0.05, "the other basin")
	check(world.water().cubic_metres == amount, "none is lost")

	var before = world.water().hash
	world.free()
	start([flat()])
	await frames(2)
	add_lake()
	await frames(2)
	check(world.water().hash == before, "the save has the water")
	ok(world.reset_water())
	check_near(surface_at(Vector3(4, -3.5, 0)), -1, 0.01, "after a reset")


func nodes_change_the_water_at_once():
	start([flat()])
	dig_pit(Vector3.ZERO, Vector3(6, 4, 6))
	var spring = made(KarstSpring.new(), {"rate": 20.0}, world)
	await until(func(): return world.water().cubic_metres > 10, "the spring runs")
	spring.free()
	check(ok(world.pour(Vector3(0, -1.9, 0), -1000)).poured < -10, "a pour takes it away")
	var sea = made(KarstSea.new(), {"position": Vector3(0, 2, 0)}, world)
	check(ok(world.water_at(Vector3(25, 1, 25))).sea, "there is a sea")
	sea.position.y = 3
	await frames(2)
	check_near(surface_at(Vector3(25, 1, 25)), 3, 0.01, "the tide")
	made(KarstDrain.new(), {"rate": -1.0}, world)
	check(not world.pour(Vector3.UP, NAN).ok, "a bad amount is refused")


func an_agent_keeps_out_of_deep_water():
	start([flat()])
	ok(world.sculpt(Vector3.ZERO, 9, KarstWorld.BRUSH_LOWER, {"strength": 3.0}))
	var body = character(Vector3(-14, 0.1, 0))
	var agent = made(NavigationAgent3D.new(), {}, body)
	add_child(body)
	agent.target_position = Vector3(14, 0, 0)
	var nearest = func():
		var map = agent.get_navigation_map()
		var point = NavigationServer3D.map_get_closest_point(map, Vector3(0, -2, 0))
		return INF if point == Vector3.ZERO else Vector2(point.x, point.z).length()
	await frames(10)
	await until(func(): return nearest.call() < 2, "the hollow has navigation")
	made(KarstLake.new(), {"position": Vector3(0, -0.1, 0)}, world)
	await until(func(): return nearest.call() > 3, "the lake has none")


func wood_floats_and_stone_sinks():
	start([flat()])
	made(KarstSea.new(), {"position": Vector3(0, 4, 0)}, world)
	var blocks = {}
	for density in [500.0, 2500.0]:
		var material = made(KarstMaterial.new(), {"name": "solid", "density": density})
		var keys = {
			"size": Vector3(2, 1, 2),
			"cells": 8,
			"position": Vector3(density / 500, 2, 0),
			"palette": made(KarstPalette.new(), {"materials": [material] as Array[KarstMaterial]}),
		}
		blocks[density] = made(KarstObject.new(), keys, world)
		ok(blocks[density].release())
	await until(func(): return blocks[2500.0].position.y < 1, "the stone sinks", 20)
	await frames(600)
	check_near(blocks[500.0].position.y, 4, 0.15, "the wood")
	check_near(blocks[2500.0].position.y, 0.5, 0.15, "the stone")


func sand_slumps():
	var materials: Array[KarstMaterial] = [
		made(KarstMaterial.new(), {"name": "stone"}),
		made(KarstMaterial.new(), {"name": "sand", "repose": 34.0}),
	]
	start([flat({"fill": "stone"})], {"palette": made(KarstPalette.new(), {"materials": materials})})
	ok(world.build_shape(box(Vector3(2, 8, 2)), Transform3D(Basis(), Vector3(0, 4, 0)), "sand"))
	await until(func(): return not world.stats().sliding, "the sand rests")
	await settle()
	check_near(floor_at(0, 0), 2.2, 0.7, "the heap")


func water_is_drawn():
	start([flat()], {"chips": false, "saves_digs": false})
	made(DirectionalLight3D.new(), {"rotation": Vector3(-1, 0.5, 0)}, self)
	var environment = made(Environment.new(), {"background_mode": Environment.BG_SKY})
	environment.sky = made(Sky.new(), {"sky_material": ProceduralSkyMaterial.new()})
	camera.environment = environment
	camera.look_at_from_position(Vector3(9, 5, 9), Vector3(-3, -3, 0))
	dig_pit(Vector3(-8, 0, 0), Vector3(12, 8, 16))
	dig_pit(Vector3(5, 0, 0), Vector3(10, 14, 16))
	await settle()
	var middle = camera.unproject_position(Vector3(-7, -0.5, 0))
	var dry = (await picture()).get_pixelv(middle)
	made(KarstLake.new(), {"position": Vector3(-8, -0.5, 0)}, world)
	dig_pit(Vector3(-1, 0, 0), Vector3(4, 4, 3))
	await until(func(): return world.water_at(Vector3(5, -6.8, 0)).wet, "the water falls", 120)
	var image = await picture()
	image.save_png(arguments[2])
	var wet = image.get_pixelv(middle)
	check(wet.b - wet.r > dry.b - dry.r + 0.1, "the lake is %s, and its bed %s" % [wet, dry])

	camera.look_at_from_position(Vector3(-12, -3, 0), Vector3(-2, -1.5, 3))
	await frames(3)
	image = await picture()
	image.save_png(arguments[2].replace(".png", "_below.png"))
	wet = image.get_pixelv(image.get_size() * 0.5)
	check(wet.b > wet.r + 0.05, "from below it is %s" % wet)


func water_runs_off_a_patch_onto_the_games_own_ground():
	var plane = made(PlaneMesh.new(), {"size": Vector2(60, 60)})
	var ground = made(MeshInstance3D.new(), {"mesh": plane}, self)
	start([made(KarstPatch.new(), {"ground": ground, "size": Vector3(8, 8, 8)})])
	ok(world.pour(Vector3.UP, 60))
	await until(func(): return ok(world.water_at(Vector3(7, 0.03, 0))).wet, "the ground is wet")
