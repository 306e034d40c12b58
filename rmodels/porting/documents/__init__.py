"""R Markdown and Quarto. `reading` splits a document, `cells` ports its pieces, and `writing` lays them out."""

from rmodels.porting.documents.writing import is_document, port_document

__all__ = ["is_document", "port_document"]
