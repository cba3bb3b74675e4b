extends "case.gd"
## What a newcomer does first. The scene has only nodes, and this script holds the keys.

@onready var player = $Player


func dig_and_walk():
	InputMap.add_action("dig")
	$Player/Digger.dig_action = "dig"
	var dug = {}
	$Player/Digger.dug.connect(func(rock, voxels): dug[rock] = dug.get(rock, 0) + voxels)
	var before = $World.count().voxels
	for i in 30:
		walk(player, Vector3.ZERO)
		await frames(1)
	check(player.is_on_floor(), "the character stands")
	Input.action_press("dig")
	for i in 420:
		walk(player, Vector3(0, 0, -3))
		await frames(1)
	Input.action_release("dig")
	await frames(3)
	check(player.position.z < -12 and player.position.y < -4, player.position)
	check($World.ground_height(0, player.position.z) > -0.1, "the tunnel has a roof")
	var after = $World.count().voxels
	for rock in before:
		check(before[rock] - after[rock] == dug.get(rock, 0), "all %s was reported" % rock)
	print("HASH ", $World.hash())


func find_the_tunnel():
	await frames(2)
	check(floor_at(0, -12, -3.5) < -4, "the tunnel has a floor")
	check(not $World.sample(Vector3(0, floor_at(0, -12, -3.5) + 1, -12)).solid, "it is open")
	print("HASH ", $World.hash())


func open_the_level():
	$World.free()
	add_child(load("res://level.tscn").instantiate())
	world = $Level/World
	var plants = world.plants(AABB(Vector3.ONE * -30, Vector3.ONE * 60)).plants
	check(world.ground_height(-20, 0) < -2, "the sculpting is there")
	print("GROUND ", world.count().voxels, plants.size())
