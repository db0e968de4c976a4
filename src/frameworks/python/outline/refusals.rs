//! Why a function or a class of a test file is not collected.

use crate::frameworks::Refusal;

pub const FUNCTION_NAME: Refusal = Refusal {
    why: "its name does not match pytest's `python_functions`",
    help: "rename it, or add its name to `python_functions`",
};
pub const CLASS_NAME: Refusal = Refusal {
    why: "its class neither matches pytest's `python_classes` nor derives from `unittest.TestCase`",
    help: "rename the class (by default to `Test*`), or add its name to `python_classes`",
};
pub const CONSTRUCTOR: Refusal = Refusal {
    why: "pytest does not collect a class with `__init__` or `__new__`, such as a dataclass",
    help: "move the constructor's work to `setup_method` or a fixture",
};
pub const ABSTRACT: Refusal = Refusal {
    why: "its class is abstract",
    help: "implement the abstract methods, in the class or in a subclass in the same file",
};
pub const IN_TEST_CASE: Refusal = Refusal {
    why: "a class inside a `unittest.TestCase` is not collected",
    help: "move its class to the top level of the file",
};
pub const OPTED_OUT: Refusal = Refusal {
    why: "`__test__` is false for it, its class or its module",
    help: "remove that `__test__`, or set it to `True` in a subclass",
};
pub const FIXTURE: Refusal = Refusal {
    why: "it is a fixture",
    help: "move the cover to a test that uses the fixture",
};
pub const GENERATOR: Refusal = Refusal {
    why: "it has a `yield`, so its body is never run",
    help: "remove the `yield`, and use `parametrize` for several cases",
};
pub const NOT_AWAITED: Refusal = Refusal {
    why: "`unittest.TestCase` never awaits an `async def`",
    help: "derive its class from `unittest.IsolatedAsyncioTestCase`",
};
pub const DESELECTED: Refusal = Refusal {
    why: "`--deselect` in pytest's `addopts` leaves it out",
    help: "remove that option, or record a [[gap]]",
};
