"""The templates of the pages that we write. Everything put into them is escaped."""

from functools import cache

import jinja2
from markupsafe import Markup

from linkminer.sources.formats import OWN_PAGE_MARK


@cache
def template(name: str) -> jinja2.Template:
    """Each page carries `own_page_mark` in its head, so that it is not mined if it lies in a source folder."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("linkminer.outputs"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name, globals={"own_page_mark": Markup(OWN_PAGE_MARK)})
