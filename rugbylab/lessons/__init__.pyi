from .form import Form as Form
from .notebook import beside as beside
from .notebook import set_up as set_up
from .notebook import show as show
from .notebook import show_simulated as show_simulated
from .notebook import show_source as show_source
