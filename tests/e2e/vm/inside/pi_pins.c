// A Pi 4's header, with a Launcher on the default pins, under the kernel's own GPIO and PWM code.
//
// The tests' end of it is /sys/kernel/debug/pi_pins:
//   ground  write "PIN 1" to close a switch to ground, and "PIN 0" to open it
//   jumper  write "FROM TO" to fit a wire
//   edges   "NANOSECONDS PIN LEVEL" for each change since power-on, but for the servo's pulses
//   cards   how many have left the slot
#include <linux/debugfs.h>
#include <linux/gpio/driver.h>
#include <linux/hrtimer.h>
#include <linux/irq.h>
#include <linux/module.h>
#include <linux/pinctrl/pinconf-generic.h>
#include <linux/platform_device.h>
#include <linux/proc_fs.h>
#include <linux/pwm.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

enum { LID = 22, FORWARD = 23, REVERSE = 24, ENABLE = 25, BEAM = 27, PINS = 58 };
enum { BEAM_CLEAR_MS = 70, BEAM_BROKEN_MS = 30, MAX_EDGES = 16384 };

// What a Pi's firmware takes from config.txt.
static bool strict_gpiod;
module_param(strict_gpiod, bool, 0644);
MODULE_PARM_DESC(strict_gpiod, "A released pin becomes an input, and does not keep its level");
static uint pwm_pin;
module_param(pwm_pin, uint, 0444);
MODULE_PARM_DESC(pwm_pin, "The pin of the PWM overlay, or 0 for no overlay");

static struct pin {
	bool is_output, driven_high, pulled_up, grounded, level, irq_unmasked;
	unsigned int irq_type;
	struct pin *jumpered_from;
} pins[PINS];

static struct edge {
	u64 time_ns;
	u8 pin, level;
} edges[MAX_EDGES];

static DEFINE_RAW_SPINLOCK(lock);
static struct gpio_chip header;
static struct hrtimer pulse_timer, card_timer;
static u64 period_ns, duty_ns, longest_other_pulse_ns;
static u32 edge_count, cards;
static bool roller_turns;

static bool level_of(const struct pin *pin)
{
	if (pin->is_output)
		return pin->driven_high;
	if (pin->jumpered_from && pin->jumpered_from->is_output)
		return pin->jumpered_from->driven_high;
	return pin->pulled_up && !pin->grounded;
}

static bool carries_pulses(const struct pin *pin)
{
	return pwm_pin && (pin == &pins[pwm_pin] || pin->jumpered_from == &pins[pwm_pin]);
}

// Follows every change: works out the levels, records the edges and raises their interrupts.
static void settle(void)
{
	unsigned long interrupts = 0;
	unsigned int n;

	scoped_guard(raw_spinlock_irqsave, &lock) {
		bool turned = roller_turns;

		for (n = 0; n < PINS; n++) {
			struct pin *pin = &pins[n];

			if (pin->level == level_of(pin))
				continue;
			pin->level = !pin->level;
			if (!carries_pulses(pin) && edge_count < MAX_EDGES)
				edges[edge_count++] = (struct edge){ ktime_get_ns(), n, pin->level };
			if (pin->irq_unmasked &&
			    pin->irq_type & (pin->level ? IRQ_TYPE_EDGE_RISING : IRQ_TYPE_EDGE_FALLING))
				interrupts |= BIT(n);
		}
		roller_turns = pins[FORWARD].level && pins[ENABLE].level && !pins[REVERSE].level;
		if (roller_turns && !turned && !pins[BEAM].grounded)
			hrtimer_start(&card_timer, ms_to_ktime(BEAM_CLEAR_MS), HRTIMER_MODE_REL);
	}
	for_each_set_bit(n, &interrupts, PINS)
		generic_handle_domain_irq_safe(header.irq.domain, n);
}

// The toy. A card that has reached the beam leaves, even if the roller stops.

static enum hrtimer_restart move_card(struct hrtimer *timer)
{
	bool leaves = pins[BEAM].grounded;

	if (!leaves && !roller_turns)
		return HRTIMER_NORESTART;
	cards += leaves;
	pins[BEAM].grounded = !leaves;
	settle();
	hrtimer_start(timer, ms_to_ktime(leaves ? BEAM_CLEAR_MS : BEAM_BROKEN_MS), HRTIMER_MODE_REL);
	return HRTIMER_NORESTART;
}

// The GPIO chip.

static int get_level(struct gpio_chip *chip, unsigned int n)
{
	return pins[n].level;
}

static void set_level(struct gpio_chip *chip, unsigned int n, int high)
{
	pins[n].driven_high = high;
	settle();
}

static int get_direction(struct gpio_chip *chip, unsigned int n)
{
	return pins[n].is_output ? GPIO_LINE_DIRECTION_OUT : GPIO_LINE_DIRECTION_IN;
}

static int make_input(struct gpio_chip *chip, unsigned int n)
{
	pins[n].is_output = false;
	settle();
	return 0;
}

static int make_output(struct gpio_chip *chip, unsigned int n, int high)
{
	pins[n].driven_high = high;
	pins[n].is_output = true;
	settle();
	return 0;
}

static void release(struct gpio_chip *chip, unsigned int n)
{
	if (strict_gpiod)
		make_input(chip, n);
}

static int set_bias(struct gpio_chip *chip, unsigned int n, unsigned long config)
{
	enum pin_config_param bias = pinconf_to_config_param(config);

	if (bias != PIN_CONFIG_BIAS_PULL_UP && bias != PIN_CONFIG_BIAS_PULL_DOWN &&
	    bias != PIN_CONFIG_BIAS_DISABLE)
		return -ENOTSUPP;
	pins[n].pulled_up = bias == PIN_CONFIG_BIAS_PULL_UP;
	settle();
	return 0;
}

static void mask_irq(struct irq_data *irq)
{
	pins[irq->hwirq].irq_unmasked = false;
	gpiochip_disable_irq(&header, irq->hwirq);
}

static void unmask_irq(struct irq_data *irq)
{
	gpiochip_enable_irq(&header, irq->hwirq);
	pins[irq->hwirq].irq_unmasked = true;
}

static int set_irq_type(struct irq_data *irq, unsigned int type)
{
	pins[irq->hwirq].irq_type = type;
	return 0;
}

static const struct irq_chip header_irqs = {
	.name = "pi_pins",
	.irq_mask = mask_irq,
	.irq_unmask = unmask_irq,
	.irq_set_type = set_irq_type,
	.flags = IRQCHIP_IMMUTABLE,
	GPIOCHIP_IRQ_RESOURCE_HELPERS,
};

static struct gpio_chip header = {
	.label = "pinctrl-bcm2711",
	.owner = THIS_MODULE,
	.base = -1,
	.ngpio = PINS,
	.get = get_level,
	.set = set_level,
	.get_direction = get_direction,
	.direction_input = make_input,
	.direction_output = make_output,
	.free = release,
	.set_config = set_bias,
	.irq.handler = handle_simple_irq,
};

// The PWM chip. Only the channel of the overlay's first pin leads anywhere. The other one, which is
// the finger's beside a turntable, records its longest pulse.

static enum hrtimer_restart pulse(struct hrtimer *timer)
{
	bool high = duty_ns && !pins[pwm_pin].driven_high;

	set_level(&header, pwm_pin, high);
	if (!duty_ns)
		return HRTIMER_NORESTART;
	hrtimer_forward_now(timer, high ? duty_ns : period_ns - duty_ns);
	return HRTIMER_RESTART;
}

static int apply_pwm(struct pwm_chip *chip, struct pwm_device *channel, const struct pwm_state *to)
{
	if (channel->hwpwm != pwm_pin % 2) {
		if (to->enabled)
			longest_other_pulse_ns = max(longest_other_pulse_ns, to->duty_cycle);
		return 0;
	}
	period_ns = to->period;
	duty_ns = to->enabled ? to->duty_cycle : 0;
	if (duty_ns && !hrtimer_active(&pulse_timer))
		hrtimer_start(&pulse_timer, 0, HRTIMER_MODE_REL);
	return 0;
}

static int add_pwm_chip(void)
{
	static const struct pwm_ops ops = { .apply = apply_pwm };
	struct platform_device *device = platform_device_register_simple("fe20c000.pwm", -1, NULL, 0);
	struct pwm_chip *chip = IS_ERR(device) ? ERR_CAST(device) : pwmchip_alloc(&device->dev, 2, 0);

	if (IS_ERR(chip))
		return PTR_ERR(chip);
	pins[pwm_pin].is_output = true;
	chip->ops = &ops;
	return pwmchip_add(chip);
}

// The two files of the device tree that say which board this is.

static const char model[] = "Raspberry Pi 4 Model B Rev 1.1";
static const __be32 revision = cpu_to_be32(0xc03111);

static int add_property(struct kobject *node, const char *name, const void *value, size_t size)
{
	struct bin_attribute *file = kzalloc(sizeof(*file), GFP_KERNEL);

	if (!file || !node)
		return -ENOMEM;
	*file = (struct bin_attribute){ .attr = { .name = name, .mode = 0444 }, .size = size,
					.private = (void *)value, .read = sysfs_bin_attr_simple_read };
	return sysfs_create_bin_file(node, file);
}

static int add_device_tree(void)
{
	struct kobject *tree = kobject_create_and_add("devicetree", firmware_kobj);
	struct kobject *base = kobject_create_and_add("base", tree);
	struct kobject *system = kobject_create_and_add("system", base);

	proc_symlink("device-tree", NULL, "/sys/firmware/devicetree/base");
	return add_property(base, "model", model, sizeof(model)) ?:
	       add_property(system, "linux,revision", &revision, sizeof(revision));
}

// The tests' files.

static ssize_t rewire(struct file *file, const char __user *from, size_t size, loff_t *offset)
{
	void (*change)(unsigned int, unsigned int) = file->private_data;
	unsigned int pin, other;
	char text[16] = "";

	if (size >= sizeof(text) || copy_from_user(text, from, size) ||
	    sscanf(text, "%u %u", &pin, &other) != 2 || pin >= PINS || other >= PINS)
		return -EINVAL;
	change(pin, other);
	settle();
	return size;
}

static const struct file_operations rewire_fops = { .open = simple_open, .write = rewire };

static void ground(unsigned int pin, unsigned int closed)
{
	pins[pin].grounded = closed;
}

static void jumper(unsigned int from, unsigned int to)
{
	pins[to].jumpered_from = &pins[from];
}

static int edges_show(struct seq_file *file, void *unused)
{
	if (edge_count == MAX_EDGES)
		return -EOVERFLOW;
	for (struct edge *edge = edges; edge < edges + edge_count; edge++)
		seq_printf(file, "%llu %u %u\n", edge->time_ns, edge->pin, edge->level);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(edges);

// There is no way out, like the pins themselves: the module cannot be unloaded.
static int __init power_on(void)
{
	struct dentry *folder = debugfs_create_dir("pi_pins", NULL);
	struct platform_device *device;

	if (pwm_pin >= PINS)
		return -EINVAL;
	for (int n = 0; n <= 8; n++)
		pins[n].level = pins[n].pulled_up = true;
	pins[LID].grounded = true;
	hrtimer_init(&pulse_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	hrtimer_init(&card_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	pulse_timer.function = pulse;
	card_timer.function = move_card;
	debugfs_create_file("ground", 0200, folder, ground, &rewire_fops);
	debugfs_create_file("jumper", 0200, folder, jumper, &rewire_fops);
	debugfs_create_file("edges", 0400, folder, NULL, &edges_fops);
	debugfs_create_u32("cards", 0400, folder, &cards);
	debugfs_create_u64("longest_other_pulse_ns", 0400, folder, &longest_other_pulse_ns);

	device = platform_device_register_simple("fe200000.gpio", -1, NULL, 0);
	if (IS_ERR(device))
		return PTR_ERR(device);
	header.parent = &device->dev;
	gpio_irq_chip_set_chip(&header.irq, &header_irqs);
	return add_device_tree() ?: gpiochip_add_data(&header, NULL) ?: pwm_pin ? add_pwm_chip() : 0;
}
module_init(power_on);

MODULE_DESCRIPTION("A Raspberry Pi 4's header, for Launcher's tests");
MODULE_LICENSE("Dual MIT/GPL");
