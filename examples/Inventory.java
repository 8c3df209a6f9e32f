package shop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

public class Inventory {
  private final Map<String, Integer> stock = new HashMap<>();

  public static Inventory load(Path file) throws IOException {
    Inventory inventory = new Inventory();
    for (String line : Files.readAllLines(file)) {
      String[] fields = line.split(",");
      inventory.stock.put(fields[0], Integer.parseInt(fields[1]));
    }
    return inventory;
  }

  public boolean isAvailable(String product) {
    return stock.getOrDefault(product, 0) > 0;
  }

  public void removeSoldOut() {
    stock.values().removeIf(quantity -> quantity == 0);
  }
}
