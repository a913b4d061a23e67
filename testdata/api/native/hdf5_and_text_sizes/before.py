import h5py
from PIL import Image, ImageDraw, ImageFont

with h5py.File("data.h5") as file:
    file.create_dataset("group/x", data=[1.5, 2.5])
with h5py.File("data.h5", "r") as file:
    results = {"x": file["group"]["x"].value}
    for name in file["group"]:
        stored = file["group"][name]
        results["again"] = stored.value

font = ImageFont.load_default()
draw = ImageDraw.Draw(Image.new("L", (9, 9)))
width, height = font.getsize("label")
print(width > height > 0, draw.textsize("label", font) == (width, height))
