"""R Markdown and Quarto. `reading` splits a document, `cells` ports its pieces, and `writing` lays them out."""

from rmodels.porting.documents.writing import FORMATS, SUFFIXES, port_document

__all__ = ["FORMATS", "SUFFIXES", "port_document"]
