extends CharacterBody3D
## Follows the first player, also into the tunnels that they dig.

const SPEED := 2.5

var _until_path := 0.0

@onready var _agent: NavigationAgent3D = $Agent


func _physics_process(delta: float) -> void:
	var player := get_tree().get_first_node_in_group(&"players") as Node3D
	if not player or not multiplayer.is_server():
		return
	_until_path -= delta
	if _until_path <= 0.0:
		_until_path = 0.5
		_agent.target_position = player.global_position
	var way := _agent.get_next_path_position() - global_position
	var walk := Vector3.ZERO
	if not _agent.is_navigation_finished():
		walk = Vector3(way.x, 0, way.z).normalized() * SPEED
	velocity = Vector3(walk.x, velocity.y, walk.z) + get_gravity() * delta
	move_and_slide()
