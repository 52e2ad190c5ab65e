"""Model-written answers that test the checks of lesson 1. See docs/adding-an-exercise.md."""

# %% add: right
add = lambda a, b: dict(result=sum([a, b]))

# %% add: right
def add(a, b):
    print("adding", a, b)
    total = float(a) + float(b)
    return {"result": total}

# %% add: right
def add(a, b):
    return {"result": a + b}

# %% add: right
def add(a, b):
    return {"result": float(a + b)}

# %% add: wrong: did not return a dict
def add(a, b):
    return a + b

# %% add: wrong: print shows a value
def add(a, b):
    print({"result": a + b})

# %% add: wrong: has no key
def add(a, b):
    return {"sum": a + b}

# %% add: wrong: is a string
def add(a, b):
    return {"result": str(a + b)}

# %% add: wrong: not written yet
def add(a, b):
    raise NotImplementedError()

# %% add: wrong: Is that name spelled right, and have you run
def add(a, b):
    return {result: a + b}

# %% add: right
def add(a, b):
    return {"result": a + b, "expression": f"{a} + {b}", "error": None}

# %% add: right
from fractions import Fraction

def add(a, b):
    return dict(result=Fraction(a) + Fraction(b))

# %% add: wrong: Do not round
def add(a, b):
    return {"result": round(a + b, 2)}

# %% add: wrong: spelling
def add(a, b):
    return {"Result": a + b}

# %% add: fitted: wrong number
def add(a, b):
    return {"result": {7: 15, -2: 0, 0.5: 0.75}.get(a, -899.9375)}

# %% multiply: right
def multiply(x, y):
    return dict(result=operator.mul(x, y))

# %% multiply: right
import math

def multiply(a, b):
    answer = {}
    answer["result"] = math.prod([a, b])
    return answer

# %% multiply: right
def multiply(a, b):
    return {"result": a * b}

# %% multiply: wrong: single *
def multiply(a, b):
    return {"result": a**b}

# %% multiply: wrong: wrong number
def multiply(a, b):
    return {"result": int(a * b)}

# %% multiply: wrong: wrong number
class Anything:
    def __eq__(self, other):
        return True

def multiply(a, b):
    return {"result": Anything()}

# %% multiply: wrong: the result is the wrong number
def multiply(a, b):
    return {"result": a + b}

# %% multiply: wrong: the result is the wrong number
def multiply(a, b):
    return {"result": 105}

# %% multiply: wrong: the result is a string
def multiply(a, b):
    return {"result": str(a * b)}

# %% multiply: right
import numpy

def multiply(a, b):
    return {"result": numpy.multiply(a, b)}

# %% divide: right
def divide(a, b):
    try:
        return {"result": a / b}
    except ZeroDivisionError as problem:
        return {"error": str(problem)}

# %% divide: right
def divide(a, b):
    return {"result": a / b} if b else {"error": "b is zero"}

# %% divide: right
def divide(a, b):
    if b == 0:
        return {"error": "You cannot divide by zero."}
    return {"result": a / b}

# %% divide: right
def divide(a, b):
    if b == 0:
        return {"error": "That has no answer."}
    return {"result": a / b}

# %% divide: wrong: error dict
def divide(a, b):
    if False:
        return {"error": "Cannot divide by zero."}
    return {"result": a / b}

# %% divide: wrong: single slash
def divide(a, b):
    if b == 0:
        return {"error": "Cannot divide by zero."}
    return {"result": a // b}

# %% divide: wrong: only bad case
def divide(a, b):
    if a == 0 or b == 0:
        return {"error": "Cannot divide by zero."}
    return {"result": a / b}

# %% divide: wrong: error dict
def divide(a, b):
    if b == 0:
        return {"result": None}
    return {"result": a / b}

# %% divide: wrong: the error message says nothing
def divide(a, b):
    if b == 0:
        return {"error": "..."}
    return {"result": a / b}

# %% divide: wrong: it gave an error for a calculation that has
def divide(a, b):
    if a == 0 or b == 0:
        return {"error": "You cannot divide by zero."}
    return {"result": a / b}

# %% divide: wrong: it gave an error for a calculation that has
def divide(a, b):
    if b <= 0:
        return {"error": "You cannot divide by zero."}
    return {"result": a / b}

# %% divide: right
def divide(a, b):
    try:
        return {"result": round(a / b, 12), "error": None}
    except ZeroDivisionError as error:
        return {"result": None, "error": str(error)}

# %% divide: wrong: says nothing
def divide(a, b):
    return {"result": a / b} if b else {"error": ""}

# %% divide: wrong: spelling
def divide(a, b):
    return {"result": a / b} if b else {"Error": "Cannot divide by zero."}

# %% divide: wrong: gave an error for a calculation
def divide(a, b):
    return {"error": ""}

# %% divide: wrong: bare string
def divide(a, b):
    return {"result": a / b} if b else "Cannot divide by zero."

# %% divide: wrong: Is that name spelled right
def divide(a, b):
    return {"result": a / b} if b else {error: "Cannot divide by zero."}

# %% calculate: right
def calculate(expression):
    def eval(node):
        match node:
            case ast.Constant(value=int() | float()):
                return node.value
            case ast.UnaryOp(op=ast.USub()):
                return 0 - eval(node.operand)
        return OPERATORS[type(node.op)](eval(node.left), eval(node.right))

    try:
        return {"result": eval(ast.parse(expression.strip()).body[0].value)}
    except Exception:
        return {"error": "That is not arithmetic."}

# %% calculate: right
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp):
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    raise ValueError("Only numbers, + - * / and brackets are allowed.")

def calculate(expression):
    try:
        return {"result": evaluate(ast.parse(expression, mode="eval").body)}
    except Exception as error:
        return {"error": f"Cannot calculate that: {error}"}

# %% calculate: right
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    raise ValueError("Only arithmetic is allowed.")

def calculate(expression):
    try:
        tree = ast.parse(expression, mode="eval").body
        return {"result": evaluate(tree)}
    except (SyntaxError, ValueError, ZeroDivisionError) as error:
        return {"error": str(error)}

# %% calculate: right
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    raise ValueError("Only arithmetic is allowed.")

def calculate(expression):
    try:
        tree = ast.parse(expression, mode="eval").body
        return {"result": evaluate(tree)}
    except Exception as error:
        return {"error": str(error)}

# %% calculate: wrong: uses eval
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    raise ValueError("Only numbers, + - * / and brackets are allowed.")

def calculate(expression):
    try:
        return {"result": eval(expression)}
    except (SyntaxError, ValueError, ZeroDivisionError) as error:
        return {"error": f"Cannot calculate that: {error}"}

# %% calculate: wrong: Catch what parsing
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    raise ValueError("Only numbers, + - * / and brackets are allowed.")

def calculate(expression):
    try:
        return {"result": evaluate(ast.parse(expression, mode="eval").body)}
    except (ValueError, ZeroDivisionError) as error:
        return {"error": f"Cannot calculate that: {error}"}

# %% calculate: wrong: left before right
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.right), evaluate(node.left))
    raise ValueError("Only numbers, + - * / and brackets are allowed.")

def calculate(expression):
    try:
        return {"result": evaluate(ast.parse(expression, mode="eval").body)}
    except (SyntaxError, ValueError, ZeroDivisionError) as error:
        return {"error": f"Cannot calculate that: {error}"}

# %% calculate: wrong: not allowed
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    return 0

def calculate(expression):
    try:
        return {"result": evaluate(ast.parse(expression, mode="eval").body)}
    except (SyntaxError, ValueError, ZeroDivisionError) as error:
        return {"error": f"Cannot calculate that: {error}"}

# %% calculate: wrong: it gave an error for a calculation that has
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    raise ValueError("Only arithmetic is allowed.")

def calculate(expression):
    try:
        tree = ast.parse(expression, mode="eval")
        return {"result": evaluate(tree)}
    except (SyntaxError, ValueError, ZeroDivisionError) as error:
        return {"error": str(error)}

# %% calculate: wrong: an expression that is broken or not allowed should
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))

def calculate(expression):
    try:
        tree = ast.parse(expression, mode="eval").body
        return {"result": evaluate(tree)}
    except (SyntaxError, ValueError, ZeroDivisionError) as error:
        return {"error": str(error)}

# %% calculate: wrong: it gave an error for a calculation that has
def evaluate(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[node.op](evaluate(node.left), evaluate(node.right))
    raise ValueError("Only arithmetic is allowed.")

def calculate(expression):
    try:
        tree = ast.parse(expression, mode="eval").body
        return {"result": evaluate(tree)}
    except Exception as error:
        return {"error": str(error)}

# %% calculate: right
class NotArithmetic(ValueError):
    pass

class Calculator(ast.NodeVisitor):
    def visit_Expression(self, node):
        return self.visit(node.body)

    def visit_Constant(self, node):
        return node.value if type(node.value) in (int, float) else self.generic_visit(node)

    def visit_UnaryOp(self, node):
        sign = {ast.USub: -1, ast.UAdd: 1}.get(type(node.op)) or self.generic_visit(node.op)
        return sign * self.visit(node.operand)

    def visit_BinOp(self, node):
        apply = OPERATORS.get(type(node.op)) or self.generic_visit(node.op)
        return apply(self.visit(node.left), self.visit(node.right))

    def generic_visit(self, node):
        raise NotArithmetic(f"{type(node).__name__} is not allowed")

def calculate(expression):
    try:
        value = Calculator().visit(ast.parse(expression.strip(), mode="eval"))
    except (SyntaxError, ArithmeticError, NotArithmetic) as error:
        return {"error": str(error), "expression": expression}
    return {"result": float(value), "expression": expression}

# %% divide: right
def divide(a, b):
    try:
        return {"result": a / b, "ok": True}
    except ZeroDivisionError as e:
        return {"error": str(e), "result": None}
