extends CharacterBody3D
## A first-person character. Its name is the id of the peer that plays it.

signal threw(from: Vector3, aim: Vector3, is_smoke: bool)

const SPEED := 5.0
const JUMP := 5.0

@onready var digger: KarstDigger = $Digger
@onready var _camera: Camera3D = $Camera
@onready var _mesh: MeshInstance3D = $Mesh


func _enter_tree() -> void:
	set_multiplayer_authority(name.to_int())


func _ready() -> void:
	var is_own := is_multiplayer_authority()
	_camera.current = is_own
	_mesh.visible = not is_own
	set_physics_process(is_own)
	set_process_unhandled_input(is_own)
	# The world lifts a character that starts in what someone has built.
	position = Vector3(name.to_int() % 5 - 1, -5.5, 0)


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector(&"left", &"right", &"forward", &"back")
	var walk := basis * Vector3(keys.x, 0, keys.y) * SPEED
	velocity = Vector3(walk.x, velocity.y, walk.z) + get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed(&"jump"):
		velocity.y = JUMP
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-motion.relative.x * 0.003)
		_camera.rotation.x = clampf(_camera.rotation.x - motion.relative.y * 0.003, -1.5, 1.5)
	elif event.is_action_pressed(&"grenade") or event.is_action_pressed(&"smoke"):
		_throw.rpc(-_camera.global_basis.z, event.is_action_pressed(&"smoke"))


@rpc("call_local", "reliable")
func _throw(aim: Vector3, is_smoke: bool) -> void:
	threw.emit(_camera.global_position, aim.normalized(), is_smoke)
